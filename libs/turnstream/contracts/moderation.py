"""The bodies and answers of the HTTP API for moderators, blocks and reports."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts.api import Body, Me, Word

BLOCKS = 500
NOTE_CHARS = 500
OPEN_REPORTS = 1000
OPEN_REPORTS_PER_PLAYER = 20
LONGEST_MUTE_SECONDS = 365 * 24 * 3600

MessageId: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9]{1,15}-[0-9]{1,15}\Z")]
ActKind: TypeAlias = Literal[
    "appointed",
    "dismissed",
    "invited",
    "invitation_revoked",
    "messages_deleted",
    "muted",
    "unmuted",
    "banned",
    "unbanned",
    "renamed",
    "name_unlocked",
    "table_ended",
    "result_voided",
    "report_closed",
    "spectators_shut_out",
    "spectators_let_in",
    "tournament_cancelled",
]


class PlayerStatus(Struct):
    """What a player is to the host's moderators."""

    player_id: str
    name: str
    moderator: bool = False
    muted: bool = False
    muted_until: int | None = None
    """Null for a mute that lasts until it is lifted."""
    banned: bool = False
    name_locked: bool = False
    """A moderator chose the name, and the player cannot change it."""


class FoundPlayers(Struct):
    items: list[PlayerStatus]
    total: int
    """How many players match, of whom `items` has the first."""


class OwnStatus(Struct):
    status: PlayerStatus
    blocked: list[Me]
    open_reports: int
    """How many reports wait for the caller. Only a moderator has any."""


class NewMute(Body):
    seconds: Annotated[int, Meta(ge=1, le=LONGEST_MUTE_SECONDS)] | None = None
    """Without this, the mute lasts until it is lifted."""


class ChatAccess(Body):
    spectators: bool


class NewReport(Body):
    player_id: Word
    table_id: Word | None = None
    message_id: MessageId | None = None
    """One of that player's messages at that table."""
    note: Annotated[str, Meta(max_length=NOTE_CHARS)] = ""


class PlayerReport(Struct, frozen=True):
    report_id: str
    at: int
    reporter_id: str
    player_id: str
    name: str
    """The reported player's name at the time."""
    note: str
    table_id: str | None = None
    message_id: str | None = None
    text: str | None = None
    """A copy of the reported message."""


class OpenReports(Struct):
    items: list[PlayerReport]
    names: dict[str, str]


class NewInvitation(Body):
    uses: Annotated[int, Meta(ge=1, le=100_000)] = 1
    days: Annotated[int, Meta(ge=1, le=3650)] = 14
    label: Annotated[str, Meta(max_length=80)] = ""
    """Reminds the moderators whom it is for."""


class InvitationCode(Struct):
    invitation_id: str
    code: str
    """It is given only this once, since the host keeps only its hash."""


class Invitation(Struct):
    invitation_id: str
    uses_left: int
    expires_at: int
    made_by: str | None = None
    """Null if the operator made it, or a moderator who has been erased."""
    label: str = ""


class Invitations(Struct):
    items: list[Invitation]
    names: dict[str, str]


class Act(Struct, frozen=True, omit_defaults=True):
    """One entry of the moderators' record. It holds no name and no words, only ids and numbers."""

    kind: ActKind
    at: int
    moderator_id: str | None
    """Null for the operator."""
    player_id: str | None = None
    table_id: str | None = None
    invitation_id: str | None = None
    seconds: int | None = None
    """For how long a player was muted."""
    count: int | None = None
    """How many messages were deleted, or how many people an invitation lets in."""
    tournament_id: str | None = None


class RecordPage(Struct):
    items: list[Act]
    names: dict[str, str]
    next: str | None
    """The `after` of the next page; null on the last."""


class ModerationData(Struct):
    """What moderation has stored about one player, for their download."""

    status: PlayerStatus | None
    blocked: list[str]
    reports_made: list[PlayerReport]
    reports_received: list[PlayerReport]
    """Without who made them, or what they wrote."""
    invitations: list[Invitation]
    acts: list[Act]
    """What they did as a moderator, and what moderators did about them."""
