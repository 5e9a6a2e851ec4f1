"""The data directory of `up`, and the private Redis server that is kept in it."""

import errno
import fcntl
import hashlib
import os
import re
import resource
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnstream.cli.embedded import append_only_file
from turnstream.cli.embedded.redis_program import redis_server
from turnstream.cli.saying import say
from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox.choice import keep_private
from turnstream.store.disk import cannot_write, is_no_room

_LONGEST_SOCKET_PATH = 100
_WAIT_SECONDS = 30
_ROOM_BYTES = 256 * 1024
"""With less room than this, Redis would only stop again at once."""

# This shell script runs Redis, and stops it when its standard input closes. That input is a pipe
# from `up`, the lifeline, which closes even if `up` is killed.
_KEEPER = 'exec 3<&0; (read -r _ <&3; kill "$$" 2>/dev/null) & exec "$@" 3<&- </dev/null'


def _close_in_forks(descriptors: list[int]) -> None:
    """Closes these descriptors in forked children, so that they do not outlive this process."""

    def close() -> None:
        while descriptors:
            os.close(descriptors.pop())

    os.register_at_fork(after_in_child=close)


class DataDirectory:
    """The data directory, with a lock that lets only one `up` use it at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._lock: list[int] = []
        _close_in_forks(self._lock)

    def __enter__(self) -> Self:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.append(os.open(self.path / "lock", os.O_CREAT | os.O_RDWR, 0o600))
            fcntl.flock(self._lock[0], fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"the data directory {self.path} is in use by another server") from None
        except OSError as error:
            if is_no_room(error):
                raise cannot_write("the data directory", self.path, error) from None
            raise BadInput(f"cannot use the data directory {self.path}: {error.strerror}") from None
        keep_private(self.path)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lock.pop())


def _socket_path(data: Path) -> Path:
    """The socket goes in the data directory, unless that path is too long for a Unix socket."""
    if len(os.fsencode(beside := data / "redis.sock")) <= _LONGEST_SOCKET_PATH:
        return beside
    private = Path(tempfile.gettempdir()) / f"turnstream-{os.getuid()}"
    private.mkdir(mode=0o700, exist_ok=True)
    if private.lstat().st_uid != os.getuid():
        raise BadInput(f"{private} belongs to another user; choose a shorter --data")
    return private / f"{hashlib.sha256(os.fsencode(data)).hexdigest()[:16]}.sock"


def _url(socket: Path) -> str:
    return f"unix://{quote(str(socket))}"


def url_in(data: Path) -> str:
    """The URL of the private server of a running `up`. Raises `BadInput`."""
    if not (socket := _socket_path(data)).exists():
        raise BadInput(f"no server is running in {data}; give --data DIR or --redis URL")
    return _url(socket)


def require_room(data: Path) -> None:
    """Raises `DiskFull` unless Redis's files can grow.

    It tries a write, since the disk's free space says nothing of a quota.
    """
    files = data / "redis"
    try:
        files.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryFile(dir=files) as trial:
            trial.write(os.urandom(_ROOM_BYTES))
            trial.flush()
            os.fsync(trial.fileno())
        _require_below_size_limit(append_only_file.newest_part(files))
    except OSError as error:
        raise cannot_write("Redis's files in", files, error) from None


def _require_below_size_limit(file: Path | None) -> None:
    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    if file and limit != resource.RLIM_INFINITY and file.stat().st_size + _ROOM_BYTES > limit:
        raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))


class PrivateRedis:
    """A server on a Unix socket, which has every write on disk before it answers."""

    def __init__(self, data: Path) -> None:
        self._data, self._files = data, data / "redis"
        self._socket = _socket_path(data)
        self.url = _url(self._socket)
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline: list[int] = []
        _close_in_forks(self._lifeline)

    def __enter__(self) -> Self:
        """Raises `DiskFull`, or another `BadInput`."""
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        while self._lifeline:
            os.close(self._lifeline.pop())
        if self._process:
            self._process.wait()

    @property
    def has_ended(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    def restart_if_dead(self) -> None:
        """Raises `DiskFull`, since Redis ends when it cannot write, or another `BadInput`."""
        if self.has_ended:
            self.__exit__()
            self.__enter__()
            say("the Redis server had ended, and is running again")

    def delete_old_tails(self, seconds: float) -> None:
        with suppress(OSError):
            append_only_file.delete_old_tails(self._files, seconds)

    def _client(self) -> redis.Redis:
        return redis.Redis(
            unix_socket_path=str(self._socket), socket_timeout=5, retry=Retry(NoBackoff(), 0)
        )

    def _start(self) -> None:
        try:
            self._files.mkdir(mode=0o700, exist_ok=True)
            with (self._files / "lock").open("w") as lock:
                self._wait_for_last_server(lock.fileno())
                self._delete_unfinished_rewrites()
                self._mend_and_launch(lock.fileno())
        except OSError as error:
            raise cannot_write("Redis's files in", self._files, error) from None

    def _delete_unfinished_rewrites(self) -> None:
        """A killed Redis leaves these behind for good, with data that may be erased later."""
        for draft in self._files.glob("temp-*"):
            draft.unlink()

    def _mend_and_launch(self, lock: int) -> None:
        require_room(self._data)
        if append_only_file.ends_in_mid_line(self._files):
            self._set_torn_tail_aside()
        # Reading the whole file takes long, so otherwise it is done only if Redis refuses the file.
        if self._launch(lock) or (self._set_torn_tail_aside() and self._launch(lock)):
            return
        require_room(self._data)
        raise BadInput(self._why_it_did_not_start())

    def _set_torn_tail_aside(self) -> bool:
        if tail := append_only_file.set_torn_tail_aside(self._files):
            say(
                "Redis's append-only file ended in an unfinished write, as after a power cut."
                f" Those {tail.size:,} bytes held no whole write, and are set aside in {tail.file}."
            )
        return tail is not None

    def _why_it_did_not_start(self) -> str:
        log = self._files / "redis.log"
        last_words = log.read_bytes().rstrip().rpartition(b"\n")[2] if log.exists() else b""
        if re.search(rb"append.only|AOF", last_words):
            advice = append_only_file.advice(self._files)
            return f"Redis cannot read its append-only file, as {log} says. {advice}"
        return f"the Redis server did not start; see {log}"

    def _launch(self, lock: int) -> bool:
        """Returns whether the server came up."""
        self.__exit__()
        settings = {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "600",
            "dir": str(self._files),
            "logfile": "redis.log",
            "save": "",
            "appendonly": "yes",
            "appendfsync": "always",
            # Store plain commands, since an older Redis cannot read a newer one's snapshots.
            "aof-use-rdb-preamble": "no",
            # Redis would take a damaged length anywhere for the file's end, and cut off the rest.
            "aof-load-truncated": "no",
            "maxmemory-policy": "noeviction",
        }
        flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
        command = ["/bin/sh", "-c", _KEEPER, "sh", str(redis_server()), *flags]
        read_end, write_end = os.pipe()
        self._lifeline.append(write_end)
        # Redis gets its own session, so that Ctrl-C stops the services before it.
        self._process = subprocess.Popen(
            command,
            stdin=read_end,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock],
            start_new_session=True,
        )
        os.close(read_end)
        while self._process.poll() is None:
            with suppress(redis.RedisError), self._client() as client:
                client.ping()
                return True
            time.sleep(0.02)
        return False

    def _wait_for_last_server(self, lock: int) -> None:
        """Takes the lock on Redis's files, shutting down any earlier server that holds it.

        The new server inherits the lock, so that two servers never write to the same files.
        """
        deadline = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            with suppress(redis.RedisError), self._client() as client:
                client.shutdown()
            time.sleep(0.1)
        raise BadInput(f"an earlier Redis server still holds {self._files}")
