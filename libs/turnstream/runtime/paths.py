"""Where the signing key and the archive are, whether or not a setting names them."""

import dataclasses
import os
from pathlib import Path

import platformdirs

from turnstream.engine.sandbox.choice import keep_private
from turnstream.eventlog import catalog
from turnstream.eventlog.archive import Archive
from turnstream.eventlog.logs import Logs
from turnstream.runtime.settings import ServerSettings
from turnstream.store.connection import Connection

_SIGNING_KEY = "signing.key"
_ARCHIVE = "archive"


def default_data() -> Path:
    return platformdirs.user_data_path("turnstream")


def signing_key_path(settings: ServerSettings, data: Path | None = None) -> Path:
    return settings.signing_key or (data or default_data()) / _SIGNING_KEY


def archive_location(settings: ServerSettings, data: Path | None = None) -> str:
    return settings.archive or str((data or default_data()) / _ARCHIVE)


async def known_data(redis: Connection) -> Path | None:
    """The data directory that `up` has noted for this Redis, if this machine has it."""
    noted = await catalog.data_directory(redis)
    return Path(os.fsdecode(noted)) if noted and os.path.isdir(noted) else None


async def locate(redis: Connection, settings: ServerSettings) -> ServerSettings:
    """Fills in the paths of the key and the archive, so that all users of a Redis share them."""
    data = await known_data(redis)
    key, archive = signing_key_path(settings, data), archive_location(settings, data)
    keep_private(data or default_data(), key, archive)
    return dataclasses.replace(settings, signing_key=key, archive=archive)


def open_logs(redis: Connection, settings: ServerSettings) -> Logs:
    """Makes a reader of logs that looks in both Redis and the archive. Raises `BadInput`."""
    return Logs(redis, Archive(archive_location(settings)))
