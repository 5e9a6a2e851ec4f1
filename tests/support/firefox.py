"""Finding a Firefox, or fetching conda-forge's build of it once, which needs no root."""

import fcntl
import os
import shutil
import subprocess
import sys

import platformdirs
import pytest

# conda-forge's Firefox does not name the libraries that it needs.
_PACKAGES = ["firefox", "gtk3", "alsa-lib", "dbus"]


def firefox_program():
    """The Firefox on PATH, or else the one in the user's cache.

    If neither can be had, the test is skipped, or fails where TEST_NEEDS_FIREFOX is set.
    """
    if found := shutil.which("firefox-esr") or shutil.which("firefox"):
        return found
    prefix = platformdirs.user_cache_path("turnstream") / "firefox"
    prefix.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            _download(prefix)
            (prefix / "complete").touch()
    return str(prefix / "bin" / "firefox")


def _download(prefix):
    install = [sys.executable, "-m", "turnstream.cli.embedded.conda", prefix, *_PACKAGES]
    for command in (install, [prefix / "bin" / "firefox", "--version"]):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or ["no cause given"])[-1]
            give_up = pytest.fail if os.environ.get("TEST_NEEDS_FIREFOX") else pytest.skip
            give_up(f"Firefox is not on PATH, and conda-forge's cannot be used: {cause}")
