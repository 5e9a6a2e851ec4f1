"""What a player is told, and the ways in which it reaches them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts.api import Body

NoticeType: TypeAlias = Literal[
    "your_turn", "clock_warning", "timed_out", "game_started", "game_over"
]
Language: TypeAlias = Literal["en", "it"]
WebhookFormat: TypeAlias = Literal["plain", "discord", "slack"]


class Notice(Struct, frozen=True):
    id: str
    """The same wherever and however often the notice is shown."""
    type: NoticeType
    table_id: str
    ruleset: str
    at: int


class Inbox(Struct):
    items: list[Notice]


class NewEmail(Body):
    address: Annotated[str, Meta(max_length=254)]
    language: Language = "en"


class NewWebhook(Body):
    url: Annotated[str, Meta(max_length=1000)]
    format: WebhookFormat = "plain"
    language: Language = "en"


class EmailDocument(Struct):
    address: str
    confirmed: bool


class WebhookDocument(Struct):
    url: str
    format: WebhookFormat


class WebhookWithSecret(WebhookDocument):
    secret: str


class ChannelsDocument(Struct):
    email: EmailDocument | None
    webhook: WebhookDocument | None


class Email(Struct, frozen=True):
    """A player's address, as stored."""

    address: str
    language: Language
    key: bytes
    """Signs the links in the mail to this address."""
    asked_at: int
    confirmed: bool = False


class Webhook(Struct, frozen=True):
    """A player's webhook, as stored."""

    url: str
    format: WebhookFormat
    language: Language
    secret: str


class Parcel(Struct, frozen=True, array_like=True):
    """A message that waits to be sent. The address is looked up only then."""

    player_id: str
    channel: Literal["email", "webhook"]
    notice: Notice | None
    """None for the mail that asks to confirm an address."""
    asked_at: int = 0
    """For that mail: which request it answers. A later one makes it void."""
    failures: int = 0
