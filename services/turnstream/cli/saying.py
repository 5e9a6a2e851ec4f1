"""What `up` tells the operator. Its output may go to a full disk, which must not end it."""

import os
from contextlib import suppress

from turnstream.runtime.logging import STANDARD_ERROR


def say(text: str) -> None:
    STANDARD_ERROR.write(f"turnstream: {text}\n")


def announce(*lines: str) -> None:
    """Writes to standard output."""
    with suppress(OSError):
        os.write(1, os.fsencode("".join(f"{line}\n" for line in lines)))
