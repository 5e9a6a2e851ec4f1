"""What the page and the supervisor tell each other."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

News: TypeAlias = Literal["saved", "deal", "played"]
"""What the author has done: saved a file, asked for a new deal, or played on after a stop."""

Cause: TypeAlias = Literal["refused", "unlisted", "malformed", "turn", "over", "raised"]


class Stop(Struct, frozen=True):
    """The first move that could not be replayed."""

    seat: int
    move: dict[str, Any]
    cause: Cause
    detail: str = ""
    rule: str | None = None


class LoadStatus(Struct, frozen=True):
    """How the last reload went, and what has failed since."""

    table_id: str | None = None
    """There is none while the game does not start."""
    replayed: int = 0
    kept: int = 0
    """How many moves wait to be replayed."""
    stop: Stop | None = None
    fault: str | None = None
    loading: bool = False
