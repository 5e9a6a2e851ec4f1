"""`up` and `service`."""

import dataclasses
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from turnstream.cli import launch, supervisor
from turnstream.cli.choosing import chosen_games
from turnstream.cli.rotating_backups import Rotation
from turnstream.engine.errors import BadInput
from turnstream.runtime import http
from turnstream.runtime.settings import ServerSettings

Flags: TypeAlias = Annotated[ServerSettings | None, Parameter(name="*")]

DEFAULT_PORT = 8000


def up(
    *,
    data: Path | None = None,
    games: str | None = None,
    backups: Path | None = None,
    backup_every: float = 24 * 3600,
    backups_kept: int = 7,
    settings: Flags = None,
) -> None:
    """Run every service, and a private Redis server unless --redis is given.

    Parameters
    ----------
    data
        The directory for the private Redis server, the signing key and the archive.
    games
        The games to run, with commas between them, such as dragon,spiel-chess or 'spiel-*'. By
        default, every installed game but OpenSpiel's.
    backups
        A directory in which to keep rotating backups. Without it, none are made.
    backup_every
        Seconds between those backups.
    backups_kept
        How many of them are kept. The newest whole one is always kept.
    """
    settings = settings or ServerSettings()
    settings.check()
    if settings.port is None:
        settings = dataclasses.replace(settings, port=DEFAULT_PORT)
    # `up` runs one worker of each service, so more partitions would only make its batches smaller.
    settings = dataclasses.replace(settings, partitions=settings.partitions or 1)
    rotation = None
    if backups:
        rotation = Rotation(backups.expanduser().resolve(), backup_every, backups_kept)
        rotation.check()
    supervisor.supervise(settings, data, None if games is None else chosen_games(games), rotation)


def service(name: str, /, *, settings: Flags = None) -> None:
    """Run one service. Any number of each may run, started in any order.

    Parameters
    ----------
    name
        gateway, sessions, projections, scoring, notifications, bots, tournaments, or a game: ID for
        every installed version of it, ID@VERSION for one. A list such as dragon,build or a pattern
        such as 'spiel-*' runs several games in one process.
    """
    settings = settings or ServerSettings()
    settings.check()
    main = launch.main_of(name)
    if not settings.redis:
        raise BadInput("a service needs --redis URL, or TURNSTREAM_REDIS")
    listener = None if settings.port is None else http.bind(settings.host, settings.port)
    launch.run(name, main, settings, listener)
