"""How commands travel to a table's writer, and how answers and updates come back."""

from typing import TypeAlias

from msgspec import Struct

from turnstream.contracts.commands import Command
from turnstream.contracts.errors import Problem


class Request(Struct, frozen=True, array_like=True, gc=False):
    id: int
    """The sender's own number for it, repeated in the answer."""
    table_id: str
    player_id: str | None
    key: str
    """The idempotency key, which becomes the entries' `command_id`."""
    correlation_id: str
    command: Command


class Batch(Struct, frozen=True, array_like=True):
    """One entry of a command stream."""

    reply_to: str | None
    requests: list[Request]


class Moved(Struct, frozen=True, tag=True):
    """The table has another writer: send the request there."""

    owner: str


class Frame(Struct, frozen=True, tag=True, gc=False):
    """The answer to `Watch`: the first WebSocket frame, which reaches to `version`."""

    version: int
    text: bytes


Outcome: TypeAlias = int | bytes | Frame | Moved | Problem
"""A version or a seat for a write; JSON for a query."""


class Push(Struct, frozen=True, array_like=True, gc=False):
    """An `update` frame for one watcher, with the entries after `since` up to `version`."""

    table_id: str
    player_id: str | None
    since: int
    version: int
    text: bytes


class NameChanged(Struct, frozen=True):
    """A player was renamed or erased.

    The gateway looks the name up, so that two changes that cross cannot leave the older on show.
    """

    player_id: str
    chat_tables: list[str] = []
    """Tables at which they have chatted. A long list is split over several deliveries."""
    erased: bool = False


class SelectiveFrame(Struct, frozen=True):
    """A frame for some of those who watch a table."""

    table_id: str
    text: bytes
    only: frozenset[str] | None = None
    """If given, only these players get it."""
    hidden_from: frozenset[str] = frozenset()
    needs_names: bool = False
    """It corrects earlier frames, so it goes only to sockets that have asked for `renamed` too."""

    def is_for(self, player_id: str | None, wants_names: bool) -> bool:
        is_admitted = self.only is None or player_id in self.only
        is_wanted = wants_names or not self.needs_names
        return is_admitted and is_wanted and player_id not in self.hidden_from


class Delivery(Struct, omit_defaults=True):
    """One message to a process's own channel."""

    answers: list[tuple[int, Outcome]] = []
    pushes: list[Push] = []
    announcements: list[tuple[str, bytes]] = []
    """A table's id, and a frame for all who watch it."""
    moved_tables: list[str] = []
    """These have another writer now: watch them again."""
    taken_over: tuple[int, str] | None = None
    """This partition of this service has a new worker, which knows no watchers yet."""
    signed_out: str | None = None
    """This player's token has changed."""
    new_token_digest: str | None = None
    """With `signed_out`: sockets that were opened with this token stay open."""
    name_changed: NameChanged | None = None
    closed_announcements: list[tuple[str, bytes, tuple[str, ...]]] = []
    """As `announcements`, each with the only players who are to get it."""
    ended_digests: tuple[str, ...] | None = None
    """With `signed_out`: only the sockets that were opened with these tokens are closed."""
    kept_digests: tuple[str, ...] = ()
    """With `signed_out`: the sockets of these devices stay open too."""
    selective_frame: SelectiveFrame | None = None

    def ends(self, token_digest: str) -> bool:
        """Whether `signed_out` concerns a socket that was opened with this token."""
        if self.ended_digests is not None:
            return token_digest in self.ended_digests
        return token_digest not in (self.new_token_digest, *self.kept_digests)


class PlayerErased(Struct, frozen=True, tag=True):
    """To each service that keeps a read model: remove what it holds about this player."""

    player_id: str


class ConfirmationWanted(Struct, frozen=True, tag=True):
    """To notifications: mail this player the link that confirms their address."""

    player_id: str
    asked_at: int


class AddressChanged(Struct, frozen=True, tag=True):
    """To notifications: this player's address has been confirmed, replaced or removed."""

    player_id: str


class SignInWanted(Struct, frozen=True, tag=True):
    """To notifications: if a player has confirmed this address, mail it a link that signs in."""

    address_digest: str
    language: str
    next: str
    asked_at: int


ServiceMessage: TypeAlias = PlayerErased | ConfirmationWanted | AddressChanged | SignInWanted
"""What one service asks another to write into that service's own store. It gets no answer."""


class DeadLetter(Struct, frozen=True):
    service: str
    table_id: str | None
    reason: str
    batch: bytes
    """The encoded `Batch` to send again, or the entry that could not be read."""
