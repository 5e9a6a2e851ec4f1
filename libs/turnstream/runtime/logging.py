"""Sets up logging: readable lines on a terminal, and JSON lines elsewhere."""

import logging
import os
import sys
from contextlib import suppress
from typing import Any

import structlog


class _StandardError:
    """Drops what cannot be written, since a log file on a full disk must not stop a service."""

    def write(self, text: str) -> None:
        with suppress(OSError):
            unwritten = text.encode(errors="backslashreplace")
            while unwritten:
                unwritten = unwritten[os.write(2, unwritten) :]

    def flush(self) -> None:
        """Nothing is buffered."""


STANDARD_ERROR: Any = _StandardError()


def configure(service: str, level: str) -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        lambda _logger, _method, event: {"service": service, **event},
        # Use plain tracebacks, since the pretty ones print local variables, such as a table's
        # secret.
        structlog.processors.format_exc_info,
    ]
    renderer: structlog.typing.Processor = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(STANDARD_ERROR),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler(STANDARD_ERROR)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
