"""The throw-away system of `turnstream dev`: its port, its Redis, its key and its one player."""

import os
import signal
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from turnstream.cli.connected import run_with_redis
from turnstream.cli.dev.processes import ENDING_SIGNALS, Forks
from turnstream.cli.dev.script import Context, Flags
from turnstream.cli.dev.supervisor import Supervisor
from turnstream.cli.embedded.server import PrivateRedis
from turnstream.cli.supervisor import url_of
from turnstream.engine import evidence
from turnstream.engine.sandbox import choice
from turnstream.players.records import Players
from turnstream.runtime import http
from turnstream.runtime.settings import ServerSettings
from turnstream.sessions.signing import load_key

_NEVER = 10**9


def run(folder: Path, flags: Flags, host: str, port: int) -> None:
    """Runs until it is interrupted. Raises `BadInput` if it cannot start."""
    for number in ENDING_SIGNALS:
        signal.signal(number, _interrupt)
    choice.switch_off()
    # Besides leaving files, cached bytecode would hide a second save within the same second.
    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(http.bind(host, port))
        listener.listen()  # So the link works from the moment that it is printed.
        data = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="turnstream-dev-")))
        redis, key = stack.enter_context(PrivateRedis(data)), data / "signing.key"
        settings = ServerSettings(
            redis=redis.url,
            partitions=1,
            signing_key=key,
            archive=str(data / "archive"),
            archive_after=_NEVER,
            bot_processes=1,
            rate_limit=0,
            log_level="error",
        )
        author = run_with_redis(redis.url, lambda connection: Players(connection).create("Author"))
        context = Context(folder, flags, author.player_id, evidence.public_key_of(load_key(key)))
        supervisor = Supervisor(context, redis.url, Forks(settings, listener))
        stack.callback(supervisor.stop)
        supervisor.run(url_of(host, listener), author.token)


def _interrupt(*_: object) -> None:
    for number in ENDING_SIGNALS:  # A second Ctrl-C must not cut the clearing up short.
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
