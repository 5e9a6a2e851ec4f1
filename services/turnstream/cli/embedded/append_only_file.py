"""Mending the end of Redis's append-only file, after a power cut or a full disk has torn it.

Redis answers only once a write is on disk whole. So an unfinished last write, and any zeros after
it, were never acknowledged. Damage of any other shape may hide writes that were, and is left alone.
"""

import mmap
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from turnstream.engine.errors import BadInput

_TAILS = "torn-tail-*"
_END_OF_LINE = b"\r\n"
_CHUNK = 1 << 20
_COUNT = re.compile(rb"\*([1-9]\d{0,9})\r\n")
_LENGTH = re.compile(rb"\$(\d{1,10})\r\n")
_CUT_COUNT = re.compile(rb"(\*(\d+\r?)?)?")
_CUT_LENGTH = re.compile(rb"(\$(\d+\r?)?)?")
_START_OF_COMMAND = re.compile(rb"\r\n\*\d+\r\n\$\d+\r\n[A-Za-z]+\r\n")


class SetAside(NamedTuple):
    file: Path
    size: int


class _Torn(Exception):
    """The data ends within a command."""


class _Damaged(Exception):
    """The data holds something that Redis cannot have written."""


def newest_part(files: Path) -> Path | None:
    """The part to which Redis appends, which its manifest lists last."""
    manifest = files / "appendonlydir" / "appendonly.aof.manifest"
    listed = manifest.read_text("latin-1") if manifest.exists() else ""
    parts = [manifest.with_name(name) for name in re.findall(r"file (\S+) seq \d+ type i", listed)]
    return parts[-1] if parts and parts[-1].exists() else None


def ends_in_mid_line(files: Path) -> bool:
    """A quick test for a torn end. Redis would take zeros at a command's end for part of it."""
    part = newest_part(files)
    if part is None or not (size := part.stat().st_size):
        return False
    with part.open("rb") as file:
        file.seek(max(0, size - len(_END_OF_LINE)))
        return file.read() != _END_OF_LINE


def set_torn_tail_aside(files: Path) -> SetAside | None:
    """Moves a torn end to a file of its own. Raises `BadInput` for other damage, or `OSError`."""
    part = newest_part(files)
    if part is None or not part.stat().st_size:
        return None
    with part.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            whole, size = _end_of_whole_writes(part, data), len(data)
            if whole == size:
                return None
            kept = _keep(files, data[whole:])
        file.truncate(whole)
        os.fsync(file.fileno())
    return SetAside(kept, size - whole)


def delete_old_tails(files: Path, seconds: float) -> None:
    """A tail may hold a name or a message that has been erased since."""
    for tail in files.glob(_TAILS):
        if time.time() - tail.stat().st_mtime >= seconds:
            tail.unlink()


def advice(files: Path) -> str:
    return (
        f"Copy {files} somewhere safe. Then restore a backup into a new data directory, or give up"
        " all that follows the damage with `redis-check-aof --fix` on"
        f" {files / 'appendonlydir' / 'appendonly.aof.manifest'}"
    )


def _keep(files: Path, tail: bytes) -> Path:
    path = files / _TAILS.replace("*", str(time.time_ns()))
    try:
        with path.open("xb") as file:
            file.write(tail)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path


def _end_of_whole_writes(part: Path, data: mmap.mmap) -> int:
    """Where the last whole command ends, not counting those of an unfinished transaction."""
    end, at, whole, in_transaction = _end_before_zeros(data), 0, 0, False
    try:
        while at < end:
            name, at = _read_command(data, at, end)
            in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
            if not in_transaction:
                whole = at
    except _Torn:
        pass
    except _Damaged:
        raise BadInput(
            f"{part} is damaged after byte {at:,} of {len(data):,}, where acknowledged moves may"
            f" lie, so nothing was changed. {advice(part.parents[1])}"
        ) from None
    return whole


def _end_before_zeros(data: mmap.mmap) -> int:
    end = len(data)
    while end and not data[end - 1]:
        start = max(0, end - _CHUNK)
        end = start + len(data[start:end].rstrip(b"\0"))
    return end


def _read_command(data: mmap.mmap, at: int, end: int) -> tuple[bytes, int]:
    """Returns the command's name, and where it ends."""
    count, at = _read_number(data, at, end, _COUNT, _CUT_COUNT)
    name, at = _read_word(data, at, end)
    for _ in range(count - 1):
        _, at = _read_word(data, at, end)
    return name.upper(), at


def _read_number(
    data: mmap.mmap, at: int, end: int, whole: re.Pattern[bytes], cut: re.Pattern[bytes]
) -> tuple[int, int]:
    if found := whole.match(data, at, end):
        return int(found[1]), found.end()
    raise _Torn if cut.fullmatch(data, at, end) else _Damaged


def _read_word(data: mmap.mmap, at: int, end: int) -> tuple[bytes, int]:
    length, start = _read_number(data, at, end, _LENGTH, _CUT_LENGTH)
    after = start + length + len(_END_OF_LINE)
    if after > end:
        # A damaged length also reaches past the end, but then whole commands lie within its reach.
        ends_a_line = end > start and data[end - len(_END_OF_LINE) : end] == _END_OF_LINE
        raise _Damaged if ends_a_line or _START_OF_COMMAND.search(data, start, end) else _Torn
    if data[start + length : after] != _END_OF_LINE:
        raise _Damaged
    return data[start : start + length], after
