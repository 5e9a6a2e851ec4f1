"""The bodies and answers of the HTTP API for what is a player's own: token, notes and read mark."""

from typing import Annotated

from msgspec import Meta, Struct

from turnstream.contracts import limits
from turnstream.contracts.api import Body, Name, RetryKey


class NewToken(Body):
    retry_key: RetryKey | None = None


class NotesChange(Body):
    """A field that is left out keeps its value."""

    text: Annotated[str, Meta(max_length=limits.NOTE_CHARS)] | None = None
    seat_names: Annotated[list[Name | None], Meta(max_length=limits.SEATS)] | None = None


class Notes(Struct):
    text: str
    seat_names: list[str | None]
    """By seat. Null for a seat that the player has not named."""


class ReadMark(Body):
    up_to: Annotated[int, Meta(ge=0, le=2**53 - 1)]
    """The time of the newest notice that the player has read, or 0 if they have read none."""
