"""Decoding the entries of a command stream into the calls that a worker has to answer."""

from typing import NamedTuple

import msgspec

from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Batch, DeadLetter
from turnstream.eventlog.topics import UNREADABLE
from turnstream.runtime.messages import unreadable
from turnstream.store.leases import Lease
from turnstream.store.messaging import encode
from turnstream.writer.work import Call

TABLELESS = (c.PlanTable, c.InspectLog)
"""The queries that concern no stored table."""

_QUERIES = frozenset(c.Query.__args__)
_NEED_NO_TABLE = (*TABLELESS, c.Unwatch)
_NEED_A_FRESH_TABLE = frozenset({c.Refresh, c.Restart, c.Upgrade, c.WarnOfAbandonment, c.Abandon})
"""The commands that must see what another service may have written to the log."""


class _RawBatch(msgspec.Struct, array_like=True):
    reply_to: str | None
    requests: list[msgspec.Raw]


_decode = msgspec.msgpack.Decoder(Batch).decode


class Calls(NamedTuple):
    """All that one read of the command stream has brought."""

    writes: list[Call]
    queries: list[Call]
    dead_letters: list[DeadLetter]

    def table_ids(self) -> set[str]:
        """The tables that must be in memory to answer these calls."""
        queries = (one for one in self.queries if type(one.request.command) not in _NEED_NO_TABLE)
        return {call.request.table_id for call in (*self.writes, *queries)}

    def tables_to_reload(self) -> list[str]:
        requests = (call.request for call in self.writes)
        return [one.table_id for one in requests if type(one.command) in _NEED_A_FRESH_TABLE]

    def set_aside(self, table_ids: set[str]) -> tuple["Calls", list[Call]]:
        """Returns these calls without those to some tables, and the calls to those tables."""
        if not table_ids:
            return self, []
        writes = [call for call in self.writes if call.request.table_id not in table_ids]
        queries = [call for call in self.queries if call.request.table_id not in table_ids]
        aside = [one for one in (*self.writes, *self.queries) if one.request.table_id in table_ids]
        return Calls(writes, queries, self.dead_letters), aside


def read_calls(messages: list[bytes], lease: Lease) -> Calls:
    """A request that cannot be decoded becomes a dead letter, and the rest of its batch goes on."""
    calls = Calls([], [], [])
    for message in messages:
        batches, letters = _read(message, lease)
        calls.dead_letters.extend(letters)
        for batch in batches:
            for request in batch.requests:
                kind = calls.queries if type(request.command) in _QUERIES else calls.writes
                kind.append(Call(batch.reply_to, request))
    return calls


def _read(message: bytes, lease: Lease) -> tuple[list[Batch], list[DeadLetter]]:
    prefix = f"{lease.partition}-"
    try:
        batch = _decode(message)
        if not all(request.table_id.startswith(prefix) for request in batch.requests):
            raise ValueError("a table id names another partition")
    except UNREADABLE as error:
        parts = [_read(single, lease) for single in _one_per_request(message)]
        if not parts:
            return [], [unreadable(lease, message, error)]
        return (
            [batch for batches, _ in parts for batch in batches],
            [letter for _, letters in parts for letter in letters],
        )
    return [batch], []


def _one_per_request(message: bytes) -> list[bytes]:
    """Splits a batch, so that a request that only a later release can read spoils no others."""
    try:
        batch = msgspec.msgpack.decode(message, type=_RawBatch)
    except UNREADABLE:
        return []
    several = batch.requests if len(batch.requests) > 1 else []
    return [encode(_RawBatch(batch.reply_to, [request])) for request in several]
