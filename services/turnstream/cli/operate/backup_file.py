"""The backup file: gzip around MessagePack items, each behind its length in four bytes."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from turnstream.cli.operate.backup_contents import Item, TableLog
from turnstream.contracts.log import Header
from turnstream.engine.errors import BadInput

FORMAT = 1
_MAGIC = b"turnstream backup %d\n"


class SigningKey(msgspec.Struct, tag=True):
    pem: bytes


def _encode(item: Item | SigningKey) -> bytes:
    if isinstance(item, TableLog):
        item = TableLog(replace(item.log, header=item.log.header.as_stored()))
    return msgspec.msgpack.encode(item)


def _decode(encoded: bytes) -> Item | SigningKey:
    item: Item | SigningKey = msgspec.msgpack.decode(encoded, type=Item | SigningKey)
    if isinstance(item, TableLog):
        item.log.header = Header.from_stored(msgspec.msgpack.decode(encoded)["log"]["header"])
    return item


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Item | SigningKey], None]]:
    """The file appears only once it is whole and on disk, readable by its owner alone."""
    if path.exists() and not path.is_file():
        raise BadInput(f"cannot write {path}: it is not a file")
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    try:
        with open(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:

                def write(item: Item | SigningKey) -> None:
                    encoded = _encode(item)
                    try:
                        packed.write(len(encoded).to_bytes(4, "big") + encoded)
                    except OSError as error:
                        raise BadInput(f"cannot write {path}: {error.strerror}") from None

                packed.write(_MAGIC % FORMAT)
                yield write
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def reading(path: Path) -> Iterator[Item | SigningKey]:
    """Raises `BadInput`, at the latest after the last item, if the file is not whole."""
    try:
        with gzip.open(path) as packed:
            if packed.readline(64) != _MAGIC % FORMAT:
                raise BadInput(f"{path} is not a Turnstream backup of format {FORMAT}")
            while length := packed.read(4):
                yield _decode(packed.read(int.from_bytes(length, "big")))
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, ValueError) as error:
        raise BadInput(f"{path} is damaged, or is no backup: {error}") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
