"""Views, pages of events and first frames are built once for all who would get the same."""

from collections.abc import Mapping
from typing import NamedTuple

from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Frame, Request
from turnstream.engine.table import Table
from turnstream.writer.live import LiveTable
from turnstream.writer.recent import RecentAnswers

_KEPT_BYTES = 2 * 1024 * 1024


class _Sameness(NamedTuple):
    """All that an answer depends on."""

    table_id: str
    last_hash: bytes
    query: c.Command
    seated_player: str | None
    """None for all who have no seat, whether they are signed in or not."""


def _sameness(table: Table, request: Request) -> _Sameness | None:
    if not isinstance(request.command, c.GetView | c.GetEvents | c.Watch):
        return None
    seated_player = None if table.seat_of(request.player_id) is None else request.player_id
    return _Sameness(request.table_id, table.hash, request.command, seated_player)


class SharedAnswers:
    """Only spectators' answers outlast a batch: a standing order changes a view with no entry."""

    def __init__(self) -> None:
        self._of_batch: dict[_Sameness | None, bytes | Frame] = {}
        self._for_spectators = RecentAnswers[bytes | Frame](_KEPT_BYTES)

    def reserve(self, tables: Mapping[str, LiveTable], request: Request) -> bool:
        """Says whether an answer is at hand. If so, it stays until the end of the batch."""
        live = tables.get(request.table_id)
        key = _sameness(live.table, request) if live else None
        if answer := self._for_spectators.get(key):
            self._of_batch[key] = answer
        return bool(answer)

    def find(self, table: Table, request: Request) -> bytes | Frame | None:
        return self._of_batch.get(_sameness(table, request))

    def keep(self, table: Table, request: Request, answer: bytes | Frame) -> None:
        if key := _sameness(table, request):
            self._of_batch[key] = answer
            if key.seated_player is None:
                size = len(answer.text if isinstance(answer, Frame) else answer)
                self._for_spectators.put(key, answer, size)

    def end_batch(self) -> None:
        self._of_batch.clear()
