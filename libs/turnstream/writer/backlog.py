"""What a worker has yet to send to one process, and the order in which it goes. No I/O.

Everything waits in a lane: a table's updates in that table's, and a reader's documents in that
reader's. A lane keeps its order, and the lanes share the line evenly by bytes (self-clocked fair
queueing). So a move's answer overtakes a long replay.
"""

import heapq
import itertools
import secrets
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from turnstream.contracts.envelopes import Delivery, Frame, Outcome, Request
from turnstream.contracts.errors import Problem
from turnstream.contracts.pacing import DeliveryPart, PacedDelivery
from turnstream.runtime.dispatcher import OVERLOADED
from turnstream.store.messaging import encode

MIB = 1024 * 1024
MESSAGE_BYTES = MIB
LANE_BYTES = 32 * MIB
BACKLOG_BYTES = 128 * MIB
"""Past this, or past `LANE_BYTES` in its lane, a query is refused and an update is left out."""
UNPACED_BYTES = 24 * MIB
"""The most that goes in one message to a process that cannot join parts."""

_PART_BYTES = MESSAGE_BYTES // 4
_ITEM_BYTES = 128
"""An allowance for the ids and numbers around an item's text."""
_SHORT_ANSWERS = ""
_TOO_LARGE = Problem(503, "overloaded", "this answer is too large until the gateway is upgraded")


def _outcome_bytes(outcome: Outcome) -> int:
    if isinstance(outcome, bytes):
        return len(outcome)
    return len(outcome.text) if isinstance(outcome, Frame) else len(encode(outcome))


def _table_items(delivery: PacedDelivery) -> Iterator[tuple[str, str, Any, int]]:
    """All but the answers, each with its table, the field that holds it, and its size."""
    for push in delivery.pushes:
        yield push.table_id, "pushes", push, len(push.text)
    for shared in delivery.spectator_pushes:
        yield shared[0].table_id, "spectator_pushes", shared, len(shared[0].text)
    for said in delivery.announcements:
        yield said[0], "announcements", said, len(said[1])
    for closed in delivery.closed_announcements:
        yield closed[0], "closed_announcements", closed, len(encode(closed))
    for table_id in delivery.moved_tables:
        yield table_id, "moved_tables", table_id, 0


def size_of(delivery: PacedDelivery) -> int:
    """About how many bytes the delivery takes. It is found without encoding the long texts."""
    size = _ITEM_BYTES * (len(delivery.answers) + len(delivery.pushes))
    size += sum([_outcome_bytes(one) for _, one in delivery.answers if type(one) is not int])
    return size + sum([item[3] for item in _table_items(delivery)])


class Backlog:
    def __init__(self) -> None:
        self.paced = False
        """Whether the process understands shared answers and parts."""
        self._heap: list[tuple[int, int, int, str, Any]] = []
        """For each item: when it is due, its number, its size, its field in a delivery, itself."""
        self._numbers = itertools.count()
        self._now = self._bytes = 0
        self._lane_ends: dict[str, int] = {}
        self._joinable: dict[int, list[int]] = {}
        """By the identity of each answer that waits, the requests that will get it."""

    def __bool__(self) -> bool:
        return bool(self._heap)

    def add(self, delivery: PacedDelivery, queries: Mapping[int, Request]) -> None:
        """`queries` has the request of each answer that is a document or a first frame."""
        for number, outcome in delivery.answers:
            if isinstance(outcome, bytes | Frame):
                self._add_document(queries[number], outcome)
            else:
                self._add_short_answer(number, outcome)
        for table_id, field, item, size in _table_items(delivery):
            # A gateway that misses an update notices the gap, and watches afresh.
            if not self._has_room(table_id):
                continue
            if size <= MESSAGE_BYTES:
                self._put(table_id, field, item, size)
            elif self.paced:
                self._put_in_parts(table_id, encode({field: [item]}), [])
            elif size <= UNPACED_BYTES:
                self._put(table_id, field, item, size)

    def take(self) -> PacedDelivery:
        """Takes out the next message. A part goes alone, so that its lane keeps its order."""
        message, heap, size = PacedDelivery(), self._heap, 0
        while heap and not message.part:
            due, _, more, field, item = heap[0]
            if size and (size + more > MESSAGE_BYTES or field == "part"):
                break
            heapq.heappop(heap)
            self._now, size = due, size + more
            if field == "part":
                message.part = self._released(*item)
                continue
            getattr(message, field).append(item)
            if field == "shared_answers":
                del self._joinable[id(item[1])]
        self._bytes -= size
        if len(self._lane_ends) > 2 * len(heap):
            self._lane_ends = {one: end for one, end in self._lane_ends.items() if end > self._now}
        return message

    def clear(self) -> None:
        self._heap.clear()
        self._lane_ends.clear()
        self._joinable.clear()
        self._bytes = 0

    def _add_short_answer(self, number: int, outcome: Outcome) -> None:
        size = 0 if type(outcome) is int else _outcome_bytes(outcome)
        self._put(_SHORT_ANSWERS, "answers", (number, outcome), size)

    def _add_document(self, request: Request, outcome: bytes | Frame) -> None:
        # A first frame must stay ahead of its table's later updates.
        is_frame, size = isinstance(outcome, Frame), _outcome_bytes(outcome)
        lane = request.table_id if is_frame else f"for {request.player_id or request.table_id}"
        if waiting := self._joinable.get(id(outcome)):
            waiting.append(request.id)
        elif not self._has_room(lane):
            self._add_short_answer(request.id, OVERLOADED)
        elif self.paced:
            numbers = self._joinable[id(outcome)] = [request.id]
            if size <= MESSAGE_BYTES:
                self._put(lane, "shared_answers", (numbers, outcome), size)
            else:
                self._put_in_parts(lane, encode(Delivery([(0, outcome)])), numbers, outcome)
        elif size <= UNPACED_BYTES:
            self._put(lane, "answers", (request.id, outcome), size)
        else:
            self._add_short_answer(request.id, _TOO_LARGE)

    def _put_in_parts(
        self, lane: str, whole: bytes, numbers: list[int], answer: Outcome | None = None
    ) -> None:
        series = secrets.token_hex(8)
        for offset in range(0, len(whole), _PART_BYTES):
            data = whole[offset : offset + _PART_BYTES]
            part = DeliveryPart(series, offset, len(whole), data, [])
            self._put(lane, "part", (part, numbers, answer), len(part.data))

    def _released(
        self, part: DeliveryPart, numbers: list[int], answer: Outcome | None
    ) -> DeliveryPart:
        """Requests can join an answer until its last part leaves, since only that names them."""
        if part.offset + len(part.data) < part.total:
            return part
        self._joinable.pop(id(answer), None)
        return msgspec.structs.replace(part, request_ids=numbers)

    def _has_room(self, lane: str) -> bool:
        in_lane = self._lane_ends.get(lane, 0) - self._now
        return in_lane < LANE_BYTES and self._bytes < BACKLOG_BYTES

    def _put(self, lane: str, field: str, item: Any, size: int) -> None:
        size += _ITEM_BYTES
        due = self._lane_ends[lane] = max(self._lane_ends.get(lane, 0), self._now) + size
        self._bytes += size
        heapq.heappush(self._heap, (due, next(self._numbers), size, field, item))
