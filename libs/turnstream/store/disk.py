"""Making files last, and telling a full disk from other failures to write one."""

import errno
import os
from pathlib import Path

from turnstream.engine.errors import BadInput

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(BadInput):
    """Something cannot be written until there is room, and trying again then will do."""


def is_no_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in _NO_ROOM


def cannot_write(what: str, path: Path, error: OSError) -> BadInput:
    """The error to raise for a failed write. `what` is a phrase such as "the signing key"."""
    if is_no_room(error):
        return DiskFull(f"the disk is full, so {what} {path} cannot be written ({error.strerror})")
    return BadInput(f"cannot write {what} {path}: {error.strerror}")


def sync_directory(directory: Path) -> None:
    """Flushes a directory, since a new file's name survives a power cut only after that."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
