"""A game as one reader may see it."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from turnstream.contracts.results import Result
from turnstream.contracts.tables import Status

UndoScope: TypeAlias = Literal["step", "turn"]


class UndoRequest(Struct, frozen=True):
    seat: int
    to_version: int
    waiting_for: tuple[int, ...]


class Blank(Struct, frozen=True, omit_defaults=True):
    """A move that cannot be listed. The player fills in its fields, and the rules judge it."""

    type: str
    given: dict[str, Any] = {}
    """The fields that are already settled."""
    ranges: dict[str, tuple[int, int]] = {}
    """The least and the most that a number may be, or that a text's length may be."""
    fields: dict[str, dict[str, Any]] = {}
    """The JSON Schema of each field to fill in. The platform takes it from the move's type."""


class View(Struct, omit_defaults=True):
    version: int
    status: Status
    seat: int | None
    to_move: tuple[int, ...]
    legal: Sequence[Any]
    state: Any
    result: Result | None
    undo: dict[UndoScope, Literal["now", "consent"]] = {}
    """What this seat could take back, and whether the others would have to agree."""
    undo_request: UndoRequest | None = None
    orders: list[str] = []
    """This seat's standing orders."""
    banks: list[int | None] = []
    """With a time bank: each seat's milliseconds, as of when its clock last stopped or started."""
    blanks: list[Blank] = []
    """The moves that this seat may fill in, besides those in `legal`."""


class VisibleEvent(Struct, gc=False):
    version: int
    type: str
    data: dict[str, Any]


class Moment(Struct):
    """One stop in a replay: the view, and the events since the stop before."""

    version: int
    hash: str
    events: list[VisibleEvent]
    view: View


class Update(Struct, tag="update"):
    """The WebSocket frame for a change of a watched table."""

    table_id: str
    version: int
    hash: str
    events: list[VisibleEvent]
    view: View
