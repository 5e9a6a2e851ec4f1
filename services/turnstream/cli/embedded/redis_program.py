"""Finding a Redis server program, or fetching conda-forge's build of it once."""

import fcntl
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import platformdirs

from turnstream.engine.errors import BadInput

_OFFLINE = "install Redis or Valkey 7 or later so that it is on PATH, or pass --redis URL"


def _major_version(program: str | Path) -> int:
    try:
        shown = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    except OSError:
        return 0
    found = re.search(r"v=(\d+)", shown.stdout)
    return int(found[1]) if found else 0


@cache
def redis_server() -> Path:
    """`redis-server` or `valkey-server` from PATH, or else the one in the user's cache."""
    for name in ("redis-server", "valkey-server"):
        if (program := shutil.which(name)) and _major_version(program) >= 7:
            return Path(program)
    prefix = platformdirs.user_cache_path("turnstream") / "redis"
    server, complete = prefix / "bin" / "redis-server", prefix / "complete"
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (complete.exists() and server.exists()):
                _download(prefix)
                complete.touch()
    except OSError as error:
        raise BadInput(f"cannot keep a Redis server in {prefix} ({error}); {_OFFLINE}") from None
    return server


def _download(prefix: Path) -> None:
    print(f"Downloading conda-forge's redis-server into {prefix}, once.", file=sys.stderr)
    # The installer runs in its own process, since it starts threads and `up` forks later.
    command = [
        sys.executable,
        "-m",
        "turnstream.cli.embedded.conda",
        str(prefix),
        "redis-server >=8,<9",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["no cause given"])[-1]
        raise BadInput(f"cannot download a Redis server ({cause}); {_OFFLINE}")
