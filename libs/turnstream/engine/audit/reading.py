"""Reads an exported log, even if it was compressed, indented or saved in another encoding.

Only the log's shape is checked here. The audit checks whether its content is true.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from turnstream.contracts.log import FORMAT, Entry, Header, Log, Seal
from turnstream.engine.errors import BadInput
from turnstream.engine.export import records_of

LOG_BYTES = 16 * 1024 * 1024
"""The most that is read of one log, after unpacking."""

_LINE = re.compile(rb"[^\s][^\r\n]*")
_NEXT_OBJECT = re.compile(rb"(?<=[\r\n]})\s*(?={)")
_LOG_LIKE = re.compile(rb'^{"format":1,"table_id"|"type":\s*"seal"')
_ENTRY_FIELDS = frozenset(Entry.__struct_fields__)
_HEX_32 = re.compile(r"[0-9a-f]{64}")


class BrokenHeader(BadInput):
    """The file was a log, but its first line is no longer a header."""


@dataclass
class ParsedLog:
    """A log, read as far as its first line that is malformed or out of order."""

    header: Header
    header_line: dict[str, Any]
    entries: list[Entry] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)
    """The entries as parsed JSON, which is what is hashed."""
    seal: Seal | None = None
    secret: bytes | None = None
    flaw: str | None = None
    """What is wrong with the line after the last of `entries`."""

    @property
    def ruleset_version(self) -> int:
        """The last version that the table was moved to. The whole log replays under that one."""
        for entry in reversed(self.entries):
            version = entry.data.get("ruleset_version") if entry.type == "RulesetUpgraded" else None
            if isinstance(version, int):
                return version
        return self.header.ruleset_version

    def to_log(self) -> Log:
        """The log as it is stored. Raises `BadInput` if a line is damaged or missing."""
        if self.flaw or self.secret is None:
            raise BadInput(f"the log is damaged after entry {len(self.entries)}: {self.flaw}")
        return Log(self.header, self.secret, records_of(self.entries), self.seal)


def read_log(data: bytes, limit: int = LOG_BYTES) -> ParsedLog:
    """Raises `BadInput` if the file is no log. Damage after the header is left to the audit."""
    lines = _lines(_as_utf8(_unpacked(data, limit)))
    parsed = _read_header(lines)
    for text in lines:
        try:
            if parsed.secret is not None:
                raise ValueError("a line follows the seal")
            line = _parse(text)
            if "secret" in line:
                _read_ending(parsed, line)
            else:
                parsed.entries.append(_read_entry(line, len(parsed.entries) + 1))
                parsed.lines.append(line)
        except ValueError as error:
            parsed.flaw = str(error)
            break
    # With the secret from the last line, the entries before a flaw can still be checked.
    if parsed.secret is None and (last := _last(lines)):
        with suppress(ValueError):
            _read_ending(parsed, _parse(last))
    if parsed.secret is None and not parsed.flaw:
        parsed.flaw = "the file is cut off: it ends without a seal"
    return parsed


def _unpacked(data: bytes, limit: int) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        packed, whole = gzip.GzipFile(fileobj=io.BytesIO(data)), bytearray()
        # What can be unpacked of a damaged file is audited, and shows where it is cut off.
        with suppress(OSError, EOFError, zlib.error):
            while len(whole) <= limit and (chunk := packed.read1(1 << 16)):
                whole += chunk
        if not whole:
            raise BadInput("not a log: nothing can be unpacked from this gzip file")
        data = bytes(whole)
    if len(data) > limit:
        raise BadInput(f"a log may have at most {limit // 1024:,} KiB")
    return data


def _as_utf8(data: bytes) -> bytes:
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def _lines(data: bytes) -> Iterator[bytes]:
    if re.match(rb"\s*{\s*?[\r\n]", data):  # The JSON has been indented, as `jq .` does.
        return iter(_NEXT_OBJECT.split(data))
    return (line[0] for line in _LINE.finditer(data))


def _last(lines: Iterator[bytes]) -> bytes:
    last = b""
    for line in lines:
        last = line
    return last


def _parse(text: bytes) -> dict[str, Any]:
    try:
        line = msgspec.json.decode(text, type=dict[str, Any])
        # JSON parsers disagree on which of two equal keys counts, so duplicates are refused. A line
        # that encodes back to the same bytes has none, and can skip the slower check.
        if msgspec.json.encode(line) != text:
            json.loads(text, object_pairs_hook=_no_key_twice)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ValueError("the line is cut off, or is not a JSON object") from None
    return line


def _no_key_twice(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) != len(pairs):
        raise ValueError("the line has one key twice")


def _read_header(lines: Iterator[bytes]) -> ParsedLog:
    if not (text := next(lines, b"")):
        raise BadInput("not a log: the file is empty")
    try:
        line = _parse(text)
        number = line.get("format")
        if _is_header_of_later_format(line):
            raise BadInput(f"the log has format {number}; this Turnstream reads format {FORMAT}")
        header = Header.from_stored(line)
        if number != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
    except (ValueError, msgspec.ValidationError) as error:
        if _LOG_LIKE.search(text) or _LOG_LIKE.search(_last(lines)):
            raise BrokenHeader(f"the header is missing or damaged: {error}") from None
        raise BadInput("not a log: its first line is not the header of one") from None
    return ParsedLog(header, line)


def _is_header_of_later_format(line: dict[str, Any]) -> bool:
    number = line.get("format")
    return "table_id" in line and type(number) is int and number > FORMAT


def _read_entry(line: dict[str, Any], version: int) -> Entry:
    if line.keys() != _ENTRY_FIELDS:
        odd = ", ".join(repr(name[:40]) for name in sorted(line.keys() ^ _ENTRY_FIELDS)[:3])
        raise ValueError(f"the line is not an entry: it lacks or adds {odd}")
    try:
        entry = msgspec.convert(line, Entry)
    except msgspec.ValidationError as error:
        raise ValueError(f"the line is not an entry: {error}") from None
    if entry.version != version:
        raise ValueError(f"it is missing: entry {entry.version} stands in its place")
    if not _HEX_32.fullmatch(entry.hash):
        raise ValueError("its hash is not 64 hexadecimal digits")
    return entry


def _read_ending(parsed: ParsedLog, line: dict[str, Any]) -> None:
    """Reads the seal, or the bare secret that ends an operator's export of a running game."""
    secret = line.get("secret")
    if not isinstance(secret, str) or not _HEX_32.fullmatch(secret):
        raise ValueError("the seal's secret is not 64 hexadecimal digits")
    if line != {"type": "unsealed", "secret": secret}:
        if line.keys() != {"type", *Seal.__struct_fields__}:
            raise ValueError("the seal lacks or adds a field")
        try:
            parsed.seal = msgspec.convert(line, Seal)
        except msgspec.ValidationError as error:
            raise ValueError(f"the seal is damaged: {error}") from None
    parsed.secret = bytes.fromhex(secret)
