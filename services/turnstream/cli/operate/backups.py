"""`turnstream backup` and `turnstream restore`."""

import dataclasses
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from turnstream.cli.embedded.server import DataDirectory, PrivateRedis
from turnstream.cli.operate import backup_contents as stored
from turnstream.cli.operate import backup_file
from turnstream.cli.operate.backup_file import SigningKey
from turnstream.cli.operate.target import System, Target, Where, operate
from turnstream.engine import evidence
from turnstream.engine.errors import BadInput
from turnstream.eventlog import catalog
from turnstream.runtime import paths
from turnstream.runtime.settings import ServerSettings
from turnstream.sessions.signing import load_key

KeyFile: TypeAlias = Annotated[
    Path | None,
    Parameter(
        env_var="TURNSTREAM_SIGNING_KEY", help="The signing key's file, if it was given one."
    ),
]


def backup(file: Path, /, *, signing_key: KeyFile = None, target: Where = None) -> int:
    """Write all logs, players and the signing key to one file, while games go on.

    The file holds secrets and every hidden card: keep it as you keep the server.
    """

    async def job(system: System) -> int:
        key = signing_key or paths.signing_key_path(system.settings)
        public_keys = await catalog.public_keys(system.redis)
        if not key.is_file() or evidence.public_key_of(load_key(key)) not in public_keys:
            raise BadInput(f"{key} is not this system's signing key; name it with --signing-key")
        tables, damaged = 0, list[str]()
        with backup_file.writing(file) as write:
            write(SigningKey(key.read_bytes()))
            async for item in stored.contents(system.redis, system.logs, damaged):
                write(item)
                tables += isinstance(item, stored.TableLog)
        for table_id in damaged:
            print(f"turnstream: the log of {table_id} is damaged, and left out", file=sys.stderr)
        print(f"{tables:,} tables, the players and the signing key are in {file}.")
        return 1 if damaged else 0

    return operate(target, job)


def restore(file: Path, /, *, signing_key: KeyFile = None, target: Where = None) -> None:
    """Put a backup into an empty Redis, or a new data directory, before any service starts."""
    # Read the whole file first, so that a damaged one changes nothing.
    pems = [item.pem for item in backup_file.reading(file) if isinstance(item, SigningKey)]
    if not pems:
        raise BadInput(f"{file} holds no signing key")
    where = target or Target()

    async def job(system: System) -> None:
        if not await stored.is_empty(system.redis):
            raise BadInput("that Redis already holds Turnstream data; restore needs an empty one")
        key = paths.signing_key_path(ServerSettings(signing_key=signing_key), where.directory)
        _put_key(key, pems[0])
        tables, archive = 0, system.logs.archive if where.archive else None
        for item in backup_file.reading(file):
            if not isinstance(item, SigningKey):
                await stored.restore(system.redis, item, archive)
                tables += isinstance(item, stored.TableLog)
        print(f"Restored {tables:,} tables and the players. The signing key is {key}.")

    with ExitStack() as stack:
        if not where.redis:
            directory = stack.enter_context(DataDirectory(where.directory))
            private = stack.enter_context(PrivateRedis(directory.path))
            where = dataclasses.replace(where, redis=private.url)
        operate(where, job)


def _put_key(path: Path, pem: bytes) -> None:
    try:
        if path.exists():
            if path.read_bytes() != pem:
                raise BadInput(f"{path} holds another key; name a new file with --signing-key")
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(pem)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise BadInput(f"cannot write the signing key {path}: {error.strerror}") from None
