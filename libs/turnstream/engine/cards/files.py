"""Opens a card file, as text or as a workbook. This step is slow, and needs no game."""

import base64
import subprocess
import sys
from pathlib import Path

import msgspec

from turnstream.contracts import limits
from turnstream.engine.cards.faults import refusal
from turnstream.engine.cards.sheet import Workbook, decode

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PATIENCE_SECONDS = 8
_CAUSES = {
    "huge_workbook": (
        f"the workbook is too large: it may unpack to {limits.WORKBOOK_UNPACKED_BYTES >> 20} MiB"
        f" and span {limits.WORKBOOK_CELLS:,} cells; copy the cards alone into a new one"
    ),
    "locked_workbook": "the workbook has a password; save it without one",
    "bad_workbook": "the card file is damaged, or no workbook; save it as CSV, .xlsx or .ods",
}


def from_base64(encoded: str) -> bytes:
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise refusal("not_base64", "cards.base64 is not valid base64") from None


def check_size(file: str | bytes) -> None:
    if len(file) > limits.CARD_SET_BYTES:
        most = limits.CARD_SET_BYTES // 1024
        raise refusal("large_file", f"a card file may have at most {most} KiB", most=most)


def open_file(data: bytes) -> str | Workbook:
    check_size(data)
    if not data.startswith(_WORKBOOK_STARTS):
        return "".join(map(_ungarbled, decode(data).splitlines(keepends=True)))
    sheets = _unpacked(data).items()
    return Workbook({name: [list(map(_ungarbled, row)) for row in rows] for name, rows in sheets})


def _ungarbled(text: str) -> str:
    """Mends `QuÃ©bec`, which is how Excel opens UTF-8, and how rows pasted from it come out."""
    if text.isascii():
        return text
    import ftfy

    return ftfy.fix_encoding(text, fix_c1_controls=False)


def _unpacked(data: bytes) -> dict[str, list[list[str]]]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("unpack.py"))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise refusal("huge_workbook", _CAUSES["huge_workbook"]) from None
    if done.returncode:
        # A signal ends the process when it reaches a limit.
        answer = "huge_workbook" if done.returncode < 0 else "bad_workbook"
    else:
        answer = msgspec.json.decode(done.stdout)
    if isinstance(answer, str):
        raise refusal(answer, _CAUSES[answer])
    return answer
