"""What deliveries gain between processes that pace their messages.

Redis drops a subscriber for which too much is waiting. So a worker keeps each message small, and
sends no faster than receipts come back. A process shows that it understands these additions by
sending a receipt. Release 0.1.0 ignores the wish for one, and is sent nothing else that is new.
"""

from msgspec import Struct, field

from turnstream.contracts.envelopes import Delivery, Outcome, Push


class DeliveryPart(Struct, frozen=True, array_like=True):
    """A stretch of an encoded delivery that is too large for one message."""

    series: str
    offset: int
    total: int
    data: bytes
    request_ids: list[int]
    """In the last part of a delivery that is one answer: the requests that get that answer."""


class DeliveryReceipt(Struct, frozen=True, array_like=True):
    """Says that `process` has read all that a worker had sent it, up to that count of bytes."""

    process: str
    sent: int


class PacedDelivery(Delivery):
    shared_answers: list[tuple[list[int], Outcome]] = field(default_factory=list)
    """Each is the answer to several requests."""
    spectator_pushes: list[tuple[Push, tuple[str, ...]]] = field(default_factory=list)
    """Each is for all who watch its table, except the players that it lists."""
    part: DeliveryPart | None = None
    receipt_wanted: tuple[str, int] | None = None
    """Where to send a `DeliveryReceipt`, and its count."""
