"""Where files are kept when no setting says."""

import dataclasses
import os
from pathlib import Path

import platformdirs

from turnstream.eventlog import catalog
from turnstream.eventlog.connection import Connection
from turnstream.runtime.settings import Settings

_SIGNING_KEY = "signing.key"
_ARCHIVE = "archive"


def default_data() -> Path:
    return platformdirs.user_data_path("turnstream")


def signing_key_path(settings: Settings, data: Path | None = None) -> Path:
    return settings.signing_key or (data or default_data()) / _SIGNING_KEY


def archive_location(settings: Settings, data: Path | None = None) -> str:
    return settings.archive or str((data or default_data()) / _ARCHIVE)


async def known_data(redis: Connection) -> Path | None:
    """The data directory that `up` has noted for this Redis, if this machine has it."""
    noted = await catalog.data_directory(redis)
    return Path(os.fsdecode(noted)) if noted and os.path.isdir(noted) else None


async def locate(redis: Connection, settings: Settings) -> Settings:
    """The settings with their files named, so that all who share a Redis share those too."""
    data = await known_data(redis)
    return dataclasses.replace(
        settings,
        signing_key=signing_key_path(settings, data),
        archive=archive_location(settings, data),
    )
