"""WebSocket frames, but for `update`, which is in `views`."""

from typing import TypeAlias

from msgspec import Raw, Struct

from turnstream.contracts.api import ChatMessage, SeatNumber, Version, Word
from turnstream.contracts.views import Update


class Hello(Struct, tag="hello"):
    token: Word | None = None
    names: bool = False
    """Asks for `renamed`, `chat_deleted`, `chat_access` and `voided` frames."""


class WatchFrame(Struct, tag="watch"):
    table_id: Word
    after: Version | None = None


class UnwatchFrame(Struct, tag="unwatch"):
    table_id: Word


class MoveFrame(Struct, tag="move", gc=False):
    id: Word | int
    table_id: Word
    move: Raw
    expected_version: Version | None = None
    seat: SeatNumber | None = None


ClientFrame: TypeAlias = Hello | WatchFrame | UnwatchFrame | MoveFrame


class Ack(Struct, tag="ack", gc=False):
    id: str | int
    version: int


class ErrorFrame(Struct, tag="error", omit_defaults=True):
    id: str | int | None
    status: int
    code: str
    detail: str
    rule: str | None = None
    table_id: str | None = None


class Heartbeat(Struct, tag="heartbeat"):
    versions: dict[str, int]


class ChatFrame(Struct, tag="chat"):
    table_id: str
    message: ChatMessage


class ChatDeletedFrame(Struct, tag="chat_deleted"):
    table_id: str
    message_ids: list[str]


class ChatAccessFrame(Struct, tag="chat_access"):
    table_id: str
    spectators: bool
    """Whether spectators may read and write the table's chat from now on."""


class VoidedFrame(Struct, tag="voided"):
    table_id: str


class RematchFrame(Struct, tag="rematch"):
    table_id: str
    next_table_id: str


class RenamedFrame(Struct, tag="renamed"):
    player_id: str
    name: str | None
    """Null once the player is erased."""


ServerFrame: TypeAlias = (
    Update
    | Ack
    | ErrorFrame
    | Heartbeat
    | ChatFrame
    | ChatDeletedFrame
    | ChatAccessFrame
    | VoidedFrame
    | RematchFrame
    | RenamedFrame
)
