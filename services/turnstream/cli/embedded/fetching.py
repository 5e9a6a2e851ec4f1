"""Fetching conda-forge's build of a program once, into the user's cache."""

import fcntl
import subprocess
import sys
from pathlib import Path

import platformdirs

from turnstream.engine.errors import BadInput


def fetch(folder: str, program: str, package: str, called: str) -> Path:
    """The program's path. Raises `BadInput`, whose text refers to the program as `called`."""
    prefix = platformdirs.user_cache_path("turnstream") / folder
    path, complete = prefix / "bin" / program, prefix / "complete"
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (complete.exists() and path.exists()):
                _download(prefix, package, called)
                complete.touch()
    except OSError as error:
        raise BadInput(f"cannot keep {called} in {prefix} ({error})") from None
    return path


def _download(prefix: Path, package: str, called: str) -> None:
    print(f"Downloading conda-forge's {package.split()[0]} into {prefix}, once.", file=sys.stderr)
    # The installer runs in its own process, since it starts threads and `up` forks later.
    command = [sys.executable, "-m", "turnstream.cli.embedded.conda", str(prefix), package]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["no cause given"])[-1]
        raise BadInput(f"cannot download {called} ({cause})")
