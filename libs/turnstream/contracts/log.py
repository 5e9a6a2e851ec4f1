"""A table's log: as stored in Redis, and as exported."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from turnstream.contracts.tables import Fixture, Kind, Origin, Settings

FORMAT = 1


class Header(Struct, frozen=True, kw_only=True, dict=True):
    """The first line of a log. The hash chain begins with it, so it must never be encoded anew.

    Another release may have stored fewer fields than this one knows, or more. So a stored header
    is read with `from_stored`, and is hashed, exported and backed up through `as_stored`.
    """

    format: int = FORMAT
    table_id: str
    ruleset: str
    ruleset_version: int
    seats: int
    options: dict[str, Any]
    cards: list[Any] | None
    custom_cards: bool
    settings: Settings
    origin: Origin | None
    creator: str
    created_at: int
    commitment: str
    public_key: str
    table_rules: int = 1
    """The edition of the rules of a table under which this one was made."""
    kept_for: tuple[str, ...] = ()
    private_chat: bool = False
    kind: Kind | UnsetType = UNSET
    """It is left out where everyone plays for themselves and the highest score wins."""
    tournament: Fixture | UnsetType = UNSET

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> "Header":
        """Raises `msgspec.ValidationError`."""
        header = msgspec.convert(fields, cls)
        vars(header)["stored"] = fields
        return header

    def as_stored(self) -> dict[str, Any]:
        """The fields that this header was read from, or for a new header, its own."""
        stored: dict[str, Any] | None = vars(self).get("stored")
        return stored or msgspec.to_builtins(self, str_keys=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Keeps the stored fields when a log is passed to another process."""
        return Header.from_stored, (self.as_stored(),)


class Entry(Struct, frozen=True):
    """One line of an exported log."""

    version: int
    type: str
    data: dict[str, Any]
    at: int
    actor: str
    command_id: str
    draws: int
    """The count of draws so far, those of this entry's whole record included."""
    hash: str


class Seal(Struct, frozen=True, tag="seal"):
    """The last line of an exported log."""

    version: int
    hash: str
    secret: str
    public_key: str
    signature: str


class Fact(Struct, frozen=True, array_like=True, gc=False):
    """What an entry does not share with the others of its record."""

    type: str
    data: dict[str, Any]
    hash: bytes


class Record(Struct, frozen=True, array_like=True, gc=False):
    """One platform entry with what follows from it: the game's events, then perhaps the end."""

    version: int
    """That of its last entry."""
    at: int
    actor: str
    command_id: str
    correlation_id: str
    draws: int
    to_move: tuple[int, ...]
    facts: list[Fact]


class StandingOrders(Struct, frozen=True):
    """A table's standing orders. They lie beside the log, where no other seat can count them."""

    version: int
    """The table's version when they were last changed. Later entries may have ended some."""
    orders: tuple[tuple[int, str], ...]
    """Each is a seat and the name of an order."""
    keys: tuple[str, ...] = ()
    """Digests of the latest changes' idempotency keys."""


class Log(Struct):
    """All that is stored of a table. It holds the secret: never send it to a player."""

    header: Header
    secret: bytes
    records: list[Record]
    seal: Seal | None = None
    orders: StandingOrders | None = None
    """Only a table's writer reads these with the log."""


def in_header(kind: Kind) -> Kind | UnsetType:
    return UNSET if kind == Kind() else kind
