"""Telling an error to a game's author, without the lines that are about the platform."""

import os
import re
import traceback
from pathlib import Path

from turnstream.engine.errors import BadInput
from turnstream.engine.game import BrokenRules
from turnstream.engine.programs import ProgramFailed
from turnstream.writer.watchdog import TookTooLong

_PYTHON_FRAME = re.compile(r'^  File "(?P<file>.*?)", line .*\n(    .*\n)*', re.MULTILINE)
_JAVASCRIPT_FRAME = re.compile(r" (?=at (?:[^()]{1,80}? \()?(?:file:|node:|<anonymous>))")
_NODES_OWN_FRAME = re.compile(r"\n +at .*\bnode:.*")


def explain(error: BaseException, folder: Path) -> str:
    """The error and where it arose. Files are named from the game's folder."""
    if isinstance(error, BadInput):
        text = str(error)
    elif isinstance(error, ProgramFailed):
        text = _NODES_OWN_FRAME.sub("", _with_its_lines(error))
    else:
        text = _own_frames(error, folder)
    for prefix in (f"{folder.as_uri()}/", f"{folder}{os.sep}"):
        text = text.replace(prefix, "")
    return text.rstrip().encode(errors="replace").decode()


def _with_its_lines(error: ProgramFailed) -> str:
    """The engine makes one line of a program's error, for an operator's log. This undoes that."""
    if isinstance(error.__context__, ProgramFailed):
        return str(error.__context__)
    return _JAVASCRIPT_FRAME.sub("\n    ", str(error))


def _own_frames(error: BaseException, folder: Path) -> str:
    """The traceback's frames in the game's code, or all of them if it has none there."""
    whole = "".join(traceback.format_exception(error))
    # An error in a bot's search comes from another process, with its traceback in triple quotes.
    if remote := re.search(r'^"""\n(.*\n)"""$', str(error.__cause__), re.MULTILINE | re.DOTALL):
        whole = remote[1]

    def is_own(frame: re.Match[str]) -> bool:
        return Path(frame["file"]).is_relative_to(folder)

    if any(map(is_own, _PYTHON_FRAME.finditer(whole))):
        return _PYTHON_FRAME.sub(lambda frame: frame[0] if is_own(frame) else "", whole)
    return str(error) if isinstance(error, BrokenRules | TookTooLong) else whole
