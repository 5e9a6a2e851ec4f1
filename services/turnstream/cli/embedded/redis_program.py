"""Finding a Redis server program, or fetching conda-forge's build of it once."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from turnstream.cli.embedded.fetching import fetch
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
    try:
        return fetch("redis", "redis-server", "redis-server >=8,<9", "a Redis server")
    except BadInput as error:
        raise BadInput(f"{error}; {_OFFLINE}") from None
