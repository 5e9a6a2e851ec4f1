"""Whether programs run in a sandbox, with which bubblewrap, and what it must never show."""

import os
import re
import shutil
import subprocess
from pathlib import Path

OFF = "TURNSTREAM_NO_SANDBOX"
BUBBLEWRAP = "TURNSTREAM_BWRAP"
_PRIVATE = "TURNSTREAM_PRIVATE_PATHS"
OLDEST_BUBBLEWRAP = "0.8"


def is_off() -> bool:
    return os.environ.get(OFF, "").lower() in ("1", "true", "yes")


def switch_off() -> None:
    os.environ[OFF] = "1"


def bubblewrap() -> str | None:
    """The program that the environment names, or else the one on PATH unless it is too old."""
    if named := os.environ.get(BUBBLEWRAP):
        return named
    if not (found := shutil.which("bwrap")):
        return None
    shown = subprocess.run([found, "--version"], capture_output=True, text=True, check=False)
    return found if _numbers(shown.stdout) >= _numbers(OLDEST_BUBBLEWRAP) else None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def keep_private(*paths: Path | str) -> None:
    """From now on, no sandbox is given a directory that holds one of these paths."""
    known = {*_noted(), *(os.path.realpath(path) for path in paths)}
    os.environ[_PRIVATE] = os.pathsep.join(sorted(known))


def private_paths() -> list[Path]:
    always = ("/etc", "/home", os.path.expanduser("~"))
    return [Path(path).resolve() for path in (*_noted(), *always)]


def _noted() -> list[str]:
    return [path for path in os.environ.get(_PRIVATE, "").split(os.pathsep) if path]
