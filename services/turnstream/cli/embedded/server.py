"""The data directory of `up`, and the private Redis server that is kept in it."""

import fcntl
import hashlib
import os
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

from turnstream.cli.embedded.redis_program import redis_server
from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox.choice import keep_private

_LONGEST_SOCKET_PATH = 100
_WAIT_SECONDS = 30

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


class PrivateRedis:
    """A server on a Unix socket, which has every write on disk before it answers."""

    def __init__(self, data: Path) -> None:
        self._files = data / "redis"
        self._socket = _socket_path(data)
        self.url = _url(self._socket)
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline: list[int] = []
        _close_in_forks(self._lifeline)

    def __enter__(self) -> Self:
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

    def restart_if_dead(self) -> None:
        if self._process and self._process.poll() is not None:
            self.__exit__()
            self._start()

    def _client(self) -> redis.Redis:
        return redis.Redis(
            unix_socket_path=str(self._socket), socket_timeout=5, retry=Retry(NoBackoff(), 0)
        )

    def _start(self) -> None:
        program = redis_server()
        self._files.mkdir(mode=0o700, exist_ok=True)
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
            "maxmemory-policy": "noeviction",
        }
        flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
        read_end, write_end = os.pipe()
        self._lifeline.append(write_end)
        with (self._files / "lock").open("w") as lock:
            self._wait_for_last_server(lock.fileno())
            # Redis gets its own session, so that Ctrl-C stops the services before it.
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _KEEPER, "sh", program, *flags],
                stdin=read_end,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
        os.close(read_end)
        while self._process.poll() is None:
            with suppress(redis.RedisError), self._client() as client:
                client.ping()
                return
            time.sleep(0.02)
        raise BadInput(f"the Redis server did not start; see {self._files / 'redis.log'}")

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
