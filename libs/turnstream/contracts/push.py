"""Web Push: what a browser gives in order to be notified, and what it is then sent."""

from typing import Annotated

from msgspec import Meta, Struct

from turnstream.contracts.api import Body
from turnstream.contracts.notices import Language


class PushKeys(Body):
    p256dh: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{87}=?$", max_length=88)]
    auth: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}(==)?$", max_length=24)]


class NewPushSubscription(Body):
    """`endpoint` and `keys` are those of the browser's `PushSubscription.toJSON()`."""

    endpoint: Annotated[str, Meta(max_length=2000)]
    keys: PushKeys
    language: Language | None = None
    """By default, that of the subscription which this one replaces, or else English."""


class PushDocument(Struct):
    available: bool
    """Whether this host sends pushes."""
    endpoint: str | None
    """Where the calling browser's pushes go. Null if it has no subscription."""
    language: Language | None


class PushKeyDocument(Struct):
    key: str
    """The `applicationServerKey` with which to subscribe, in base64url."""


class PushSubscription(Struct, frozen=True):
    """A device's subscription, as stored."""

    endpoint: str
    p256dh: str
    auth: str
    language: Language
    site: str
    """The name of the host on whose page it was made."""
    since: int


class PushedDevice(Struct):
    """A subscription as its player may download it, without what is needed to push to it."""

    device_id: str
    service: str
    language: Language
    since: int


class PushPayload(Struct):
    """What `web/notifier.js` shows."""

    id: str
    title: str
    body: str
    tag: str
    """A notification replaces an earlier one with the same tag."""
    path: str
    """The page to open, without the path under which the host lives."""
