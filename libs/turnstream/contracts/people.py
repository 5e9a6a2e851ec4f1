"""The bodies and answers of the HTTP API for what is a player's own, such as devices and notes."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts import limits
from turnstream.contracts.api import Body, Me, Name, RetryKey, Word

PagePath: TypeAlias = Annotated[str, Meta(max_length=500, pattern=r"^/([A-Za-z0-9?][!-~]*)?$")]
"""A page of this host. It cannot begin with two slashes, which would name another host."""


class NewToken(Body):
    retry_key: RetryKey | None = None
    keep_devices: bool = False
    """Without this, other browsers are signed out, as the old token may have let some in."""


class SignedIn(Struct):
    player: Me | None
    """Null for a browser that is not signed in."""


class Device(Struct, frozen=True):
    device_id: str
    """The hash of its token."""
    label: str
    """The kind of browser and system, as far as they could be told."""
    signed_in_at: int
    used_at: int
    """When it last opened a page."""


class DeviceList(Struct):
    items: list[Device]
    this_device: str | None
    """The id of the one that asks, if the request came with a cookie."""


class Identity(Struct, frozen=True):
    """An account at an OpenID Connect provider."""

    issuer: str
    subject: str


class Challenge(Struct, frozen=True, array_like=True):
    """What ties a provider's answer to the browser that asked for it."""

    state: str
    nonce: str
    verifier: str


class ProviderWish(Body):
    next: PagePath = "/"
    """The page to show afterwards."""
    invite: Word | None = None
    """It is used up only if the account is to become a new player."""


class ProviderPage(Struct):
    url: str


class ProviderAnswer(Body):
    code: Annotated[str, Meta(max_length=8192)]
    state: Word


class Arrival(Struct):
    player: Me
    next: str


class ProviderConnection(Struct):
    connected: bool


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
