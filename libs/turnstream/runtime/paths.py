"""Where files are kept when no setting says."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import platformdirs

from turnstream.runtime.settings import Settings

SIGNING_KEY = "signing.key"
ARCHIVE = "archive"


def default_data() -> Path:
    return platformdirs.user_data_path("turnstream")


def data_beside(redis_url: str | None) -> Path:
    """The data directory of the `up` whose private Redis this is; otherwise the user's own.

    So every process on one machine that names the same Redis also finds the same files.
    """
    parts = urlsplit(redis_url or "")
    if parts.scheme == "unix" and (link := Path(unquote(parts.path)).with_suffix(".data")).is_dir():
        return link.resolve()
    return default_data()


def signing_key_path(settings: Settings) -> Path:
    return settings.signing_key or data_beside(settings.redis) / SIGNING_KEY


def archive_location(settings: Settings) -> str:
    return settings.archive or str(data_beside(settings.redis) / ARCHIVE)
