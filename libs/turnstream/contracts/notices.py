"""What a player is told, and the ways in which it reaches them."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts.api import Body, RetryKey


class NoticeKind(NamedTuple):
    """How one kind of notice differs from the usual one, which is shown and sent at once, and is
    no longer sent once its table has ended.
    """

    delayed: bool = False
    """It is sent only after `--notice-delay`, since the player may be about to act."""
    scheduled: bool = False
    """Its `at` may lie ahead, and it is neither shown nor sent until then."""
    sent_after_the_end: bool = False


NOTICE_KINDS = {
    "your_turn": NoticeKind(delayed=True),
    "clock_warning": NoticeKind(scheduled=True),
    "timed_out": NoticeKind(),
    "game_started": NoticeKind(),
    "game_over": NoticeKind(sent_after_the_end=True),
    "table_full": NoticeKind(delayed=True),
    "now_in_charge": NoticeKind(),
    "table_cancelled": NoticeKind(sent_after_the_end=True),
    "table_stopped": NoticeKind(),
    "abandonment_warning": NoticeKind(),
    "removed": NoticeKind(sent_after_the_end=True),
    "hurried": NoticeKind(),
    "undo_asked": NoticeKind(delayed=True),
    "undo_declined": NoticeKind(),
    "pause_asked": NoticeKind(delayed=True),
    "pause_declined": NoticeKind(),
    "resume_asked": NoticeKind(delayed=True),
    "resume_declined": NoticeKind(),
    "win_claimable": NoticeKind(delayed=True),
    "rematch_offered": NoticeKind(delayed=True),
}
"""The only list of the kinds of notice. The API's schema is made from it."""

if TYPE_CHECKING:
    NoticeType: TypeAlias = str
else:
    NoticeType = Literal[*NOTICE_KINDS]

Language: TypeAlias = Literal["en", "it"]
MailTrouble: TypeAlias = Literal["delayed", "undeliverable"]
WebhookFormat: TypeAlias = Literal["plain", "discord", "slack"]


class Notice(Struct, frozen=True):
    id: str
    """The same wherever and however often the notice is shown."""
    type: NoticeType
    table_id: str
    ruleset: str
    at: int
    opponent_ids: tuple[str, ...] = ()
    """The others who sit at the table, or who are invited to it."""
    opponents: tuple[str, ...] = ()
    """Their names, unless they are erased. These and `deadline` are looked up on each reading."""
    deadline: int | None = None
    """When the reader's clock there runs out, or else when the table is to be abandoned."""

    @property
    def kind(self) -> NoticeKind:
        return NOTICE_KINDS[self.type]

    def is_due(self, now: int) -> bool:
        return not self.kind.scheduled or self.at <= now


class Inbox(Struct):
    items: list[Notice]


class NewEmail(Body):
    address: Annotated[str, Meta(max_length=254)]
    language: Language = "en"
    notices: bool = True
    """Without notices, the address serves only for signing in."""


class NewSignInLink(Body):
    address: Annotated[str, Meta(max_length=254)]
    language: Language = "en"
    next: Annotated[str, Meta(max_length=500)] = "/"
    """The page of this host to open after signing in, such as `/tables/ID`."""


class SignInLinkRequested(Struct):
    """The same for every address."""

    requested: bool = True


class SignInLink(Body):
    secret: Annotated[str, Meta(max_length=100)]
    """What follows the `#` in the link."""
    retry_key: RetryKey | None = None
    """The key that has spent a link can use it again, so that a lost answer does not cost it."""


class SignInByLink(SignInLink):
    player_id: Annotated[str, Meta(max_length=100)] | None = None
    """Needed only if several players share the address."""


class LinkedPlayer(Struct):
    player_id: str
    name: str
    confirmed_at: int
    """When the address was confirmed for this player."""


class LinkedPlayers(Struct):
    items: list[LinkedPlayer]
    """The one who confirmed the address first is at the front."""


class SignedInByLink(Struct):
    player_id: str
    next: str


class NewWebhook(Body):
    url: Annotated[str, Meta(max_length=1000)]
    format: WebhookFormat = "plain"
    language: Language = "en"


class EmailDocument(Struct, omit_defaults=True):
    address: str
    confirmed: bool
    notices: bool = True
    """Given only if it is false."""
    trouble: MailTrouble | None = None
    """Given only if the mail server has not taken the mail that asks for confirmation."""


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
    notices: bool = True
    confirmed_at: int = 0
    """0 if that time was not recorded."""

    @property
    def gets_notices(self) -> bool:
        return self.confirmed and self.notices


class Webhook(Struct, frozen=True):
    """A player's webhook, as stored."""

    url: str
    format: WebhookFormat
    language: Language
    secret: str
