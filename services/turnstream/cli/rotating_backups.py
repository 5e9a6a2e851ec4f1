"""The backups that `up` makes by itself, of which it keeps the newest few."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from turnstream.cli.connected import run_with_redis
from turnstream.cli.saying import say
from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox.choice import keep_private
from turnstream.runtime.settings import ServerSettings
from turnstream.store import troubles

_NAME = re.compile(r"turnstream-\d{8}T\d{6}Z(-partial)?\.backup")
_PARTIAL = "-partial"
_RETRY_SECONDS = 600


@dataclass(frozen=True)
class Rotation:
    directory: Path
    every: float
    kept: int

    def check(self) -> None:
        if not 1 <= self.every <= 10**9:
            raise BadInput(f"--backup-every must be 1 to {10**9}, got {self.every}")
        if self.kept < 1:
            raise BadInput(f"--backups-kept must be 1 or more, got {self.kept}")
        if self.directory.exists() and not self.directory.is_dir():
            raise BadInput(f"--backups must be a directory, and {self.directory} is not")
        keep_private(self.directory)

    def files(self) -> list[Path]:
        """The backups, oldest first. Other files in the directory are never touched."""
        found = self.directory.glob("turnstream-*")
        return sorted(file for file in found if _NAME.fullmatch(file.name))

    def delete_old(self) -> None:
        """Keeps the newest few, and the newest whole one however old it is."""
        files = self.files()
        whole = [file for file in files if _PARTIAL not in file.name]
        for file in set(files) - {*files[-self.kept :], *whole[-1:]}:
            file.unlink()


class RotatingBackups:
    """Runs `turnstream backup` as a process of its own, so that `up` stays small and alert."""

    def __init__(self, rotation: Rotation, settings: ServerSettings) -> None:
        self._rotation, self._settings = rotation, settings
        self._running: tuple[subprocess.Popen[bytes], Path] | None = None
        # The newest file says when the next is due, so restarts neither skip nor hasten a backup.
        newest = min(time.time(), max((f.stat().st_mtime for f in rotation.files()), default=0))
        self._due = newest + rotation.every

    def advance(self) -> None:
        """Starts a backup that is due, or finishes one that has ended. Never waits for one."""
        try:
            if self._running is None and time.time() >= self._due:
                self._begin()
            elif self._running and self._running[0].poll() is not None:
                (process, file), self._running = self._running, None
                self._finish(process.returncode, file)
        except OSError as error:
            self._fail(str(error))

    def stop(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running[0].wait()
            with suppress(OSError):
                self._delete_drafts()

    def _delete_drafts(self) -> None:
        for draft in self._rotation.directory.glob(".turnstream-*.backup.*"):
            draft.unlink()

    def _begin(self) -> None:
        directory, settings = self._rotation.directory, self._settings
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._delete_drafts()
        # A backup counts as partial until its command has said that it is whole.
        file = directory / time.strftime(
            f"turnstream-%Y%m%dT%H%M%SZ{_PARTIAL}.backup", time.gmtime()
        )
        given = {
            "TURNSTREAM_REDIS": settings.redis,
            "TURNSTREAM_ARCHIVE": settings.archive,
            "TURNSTREAM_SIGNING_KEY": settings.signing_key,
        }
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "turnstream.cli", "backup", str(file)],
            env={**os.environ, **{name: str(value) for name, value in given.items() if value}},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        self._running, self._due = (process, file), time.time() + self._rotation.every

    def _finish(self, status: int, file: Path) -> None:
        if not file.exists():
            self._fail("the output of `turnstream up` has the cause")
            return
        if status == 0:
            file = file.rename(file.with_name(file.name.replace(_PARTIAL, "")))
            say(f"made the backup {file}")
        self._rotation.delete_old()
        self._report(f"The backup {file} lacks tables that could not be read." if status else None)

    def _fail(self, cause: str) -> None:
        self._due = time.time() + min(self._rotation.every, _RETRY_SECONDS)
        self._report(f"The last backup into {self._rotation.directory} failed: {cause}.")

    def _report(self, trouble: str | None) -> None:
        assert self._settings.redis
        url, lasts = self._settings.redis, self._rotation.every + _RETRY_SECONDS
        with suppress(BadInput):  # `status` finds out by itself that Redis is down.
            if trouble:
                say(trouble)
                run_with_redis(url, lambda redis: troubles.note(redis, "backup", trouble, lasts))
            else:
                run_with_redis(url, lambda redis: troubles.clear(redis, "backup"))
