"""From the settings to what is stored."""

from turnstream.eventlog.archive import Archive
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.logs import Logs
from turnstream.runtime.paths import archive_location
from turnstream.runtime.settings import Settings


def open_logs(redis: Connection, settings: Settings) -> Logs:
    """Every table's log, whether in Redis or in the archive. Raises `BadInput`."""
    return Logs(redis, Archive(archive_location(settings)))
