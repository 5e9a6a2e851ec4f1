"""The backup file: gzip around MessagePack items, each behind its length in four bytes."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from turnstream.cli.operate.backup_contents import Item, TableLog, Value
from turnstream.contracts.log import Header
from turnstream.engine.errors import BadInput
from turnstream.store import keys
from turnstream.store.disk import cannot_write, sync_directory

FORMAT = 1
_MAGIC = b"turnstream backup %d\n"
LARGEST_ITEM_BYTES = 256 * 1024 * 1024
_PIECE_BYTES = 1024 * 1024
_FIRST_FIELD = msgspec.msgpack.encode("type")
_CONTENTS: dict[str, Any] = {
    "string": bytes,
    "hash": dict[bytes, bytes],
    "set": list[bytes],
    "zset": dict[bytes, float],
    "stream": list[tuple[bytes, dict[bytes, bytes]]],
}


class SigningKey(msgspec.Struct, tag=True):
    pem: bytes


def _encode(item: Item | SigningKey) -> bytes:
    if isinstance(item, TableLog):
        item = TableLog(replace(item.log, header=item.log.header.as_stored()))
    return msgspec.msgpack.encode(item)


def _decode(encoded: bytearray) -> Item | SigningKey:
    # Passing over an item allocates nothing, and finds any count in it that its bytes cannot hold.
    msgspec.msgpack.decode(encoded, type=msgspec.Raw)
    item: Item | SigningKey = msgspec.msgpack.decode(encoded, type=Item | SigningKey)
    if isinstance(item, TableLog):
        item.log.header = Header.from_stored(msgspec.msgpack.decode(encoded)["log"]["header"])
        if not (keys.is_table_id(item.log.header.table_id) and item.log.records):
            raise ValueError("a table has no proper id, or no entry")
    if isinstance(item, Value):
        item.content = msgspec.convert(item.content, _CONTENTS[item.kind], builtin_types=(bytes,))
        if not item.key.startswith(b"ts:") or (item.kind != "string" and not item.content):
            raise ValueError(f"the key {item.key[:60]!r} is empty, or is not Turnstream's")
    return item


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_write("the backup", path, error) from None


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Item | SigningKey], None]]:
    """The file appears only once it is whole and on disk, readable by its owner alone."""
    if path.exists() and not path.is_file():
        raise BadInput(f"cannot write {path}: it is not a file")
    with _reported(path):
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    file = os.fdopen(descriptor, "wb")
    packed = gzip.GzipFile("", "wb", compresslevel=3, fileobj=file)

    def write(item: Item | SigningKey) -> None:
        encoded = _encode(item)
        if len(encoded) > LARGEST_ITEM_BYTES:
            raise BadInput(f"cannot write {path}: one item has {len(encoded):,} bytes")
        with _reported(path):
            packed.write(len(encoded).to_bytes(4, "big") + encoded)

    try:
        packed.write(_MAGIC % FORMAT)
        yield write
        with _reported(path):
            packed.close()
            file.flush()
            os.fsync(file.fileno())
            os.replace(draft, path)
            sync_directory(path.parent)
    finally:
        # On a full disk these fail again, which would hide the first error.
        for unfinished in (packed, file):
            with suppress(OSError):
                unfinished.close()
        Path(draft).unlink(missing_ok=True)


def _read_item(packed: gzip.GzipFile, length: int) -> bytearray:
    """Reads in pieces, so that memory is taken only for bytes that are there."""
    if length > LARGEST_ITEM_BYTES:
        raise ValueError(f"an item claims {length:,} bytes, over {LARGEST_ITEM_BYTES:,}")
    encoded = bytearray(packed.read(min(length, _PIECE_BYTES)))
    if not encoded.startswith(_FIRST_FIELD, 1):
        raise ValueError("an item does not begin with its type")
    while len(encoded) < length:
        if not (piece := packed.read(min(length - len(encoded), _PIECE_BYTES))):
            raise ValueError("it ends within an item")
        encoded += piece
    return encoded


def reading(path: Path) -> Iterator[Item | SigningKey]:
    """Raises `BadInput`, at the latest after the last item, if the file is not whole."""
    try:
        with gzip.open(path) as packed:
            if packed.readline(64) != _MAGIC % FORMAT:
                raise BadInput(f"{path} is not a Turnstream backup of format {FORMAT}")
            while length := packed.read(4):
                yield _decode(_read_item(packed, int.from_bytes(length, "big")))
    except RecursionError:
        raise BadInput(
            f"{path} is damaged, or is no backup: an item is nested too deeply"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, ValueError) as error:
        raise BadInput(f"{path} is damaged, or is no backup: {error!s:.200}") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
