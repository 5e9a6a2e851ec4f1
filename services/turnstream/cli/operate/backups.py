"""`turnstream backup` and `turnstream restore`."""

import dataclasses
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from turnstream.cli.embedded.server import DataDirectory, PrivateRedis
from turnstream.cli.operate import backup_contents as stored
from turnstream.cli.operate import backup_file
from turnstream.cli.operate.backup_contents import LeftOut
from turnstream.cli.operate.backup_file import SigningKey
from turnstream.cli.operate.target import System, Target, Where, operate
from turnstream.engine import evidence
from turnstream.engine.errors import BadInput, printable
from turnstream.eventlog import catalog
from turnstream.runtime import paths
from turnstream.runtime.settings import ServerSettings
from turnstream.sessions.signing import is_key, load_key, write_key
from turnstream.store.disk import cannot_write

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
        tables, left_out = 0, list[LeftOut]()
        with backup_file.writing(file) as write:
            write(SigningKey(key.read_bytes()))
            async for item in stored.contents(system.redis, system.logs):
                write(item)
                tables += isinstance(item, stored.TableLog)
                left_out += [item] if isinstance(item, LeftOut) else []
        print(f"{tables:,} tables, the players and the signing key are in {file}.")
        return _name_all(left_out)

    return operate(target, job)


def _name_all(left_out: list[LeftOut]) -> int:
    """Returns the command's exit status."""
    for one in left_out:
        line = f"turnstream: table {one.table_id} is left out: {one.cause}"
        print(printable(line), file=sys.stderr)
    return 1 if left_out else 0


def restore(file: Path, /, *, signing_key: KeyFile = None, target: Where = None) -> int:
    """Put a backup into an empty Redis, or a new data directory, before any service starts."""
    # Read the whole file first, so that a damaged one changes nothing.
    pems = [item.pem for item in backup_file.reading(file) if isinstance(item, SigningKey)]
    if not (pems and is_key(pems[0])):
        raise BadInput(f"{file} holds no signing key")
    where = target or Target()

    async def job(system: System) -> int:
        if not await stored.is_empty(system.redis):
            raise BadInput("that Redis already holds Turnstream data; restore needs an empty one")
        key = paths.signing_key_path(ServerSettings(signing_key=signing_key), where.directory)
        _put_key(key, pems[0])
        tables, archive = 0, system.logs.archive if where.archive else None
        left_out = list[LeftOut]()
        for item in backup_file.reading(file):
            if isinstance(item, SigningKey):
                continue
            if lost := await stored.restore(system.redis, item, archive):
                left_out.append(lost)
            elif isinstance(item, stored.TableLog):
                tables += 1
        print(f"Restored {tables:,} tables and the players. The signing key is {key}.")
        return _name_all(left_out)

    with ExitStack() as stack:
        if not where.redis:
            directory = stack.enter_context(DataDirectory(where.directory))
            private = stack.enter_context(PrivateRedis(directory.path))
            where = dataclasses.replace(where, redis=private.url)
        return operate(where, job)


def _put_key(path: Path, pem: bytes) -> None:
    try:
        if path.exists():
            if path.read_bytes() != pem:
                raise BadInput(f"{path} holds another key; name a new file with --signing-key")
            return
        write_key(path, pem)
    except OSError as error:
        raise cannot_write("the signing key", path, error) from None
