"""Converts between a stored log and its export as JSON Lines."""

from collections.abc import Iterable, Iterator

import msgspec

from turnstream.contracts.entries import TABLE_ENTRIES
from turnstream.contracts.log import Entry, Fact, Log, Record


def entries_of(record: Record) -> Iterator[Entry]:
    first = record.version - len(record.facts) + 1
    shared = (record.at, record.actor, record.command_id, record.draws)
    for version, fact in enumerate(record.facts, first):
        yield Entry(version, fact.type, fact.data, *shared, fact.hash.hex())


def records_of(entries: Iterable[Entry]) -> list[Record]:
    """Groups exported entries into records. An export lacks seats to move and correlation ids."""
    groups: list[list[Entry]] = []
    for entry in entries:
        if not groups or (entry.type in TABLE_ENTRIES and entry.type != "TableFinished"):
            groups.append([])
        groups[-1].append(entry)
    return [_record(group) for group in groups]


def _record(group: list[Entry]) -> Record:
    first = group[0]
    facts = [Fact(entry.type, entry.data, bytes.fromhex(entry.hash)) for entry in group]
    return Record(
        group[-1].version, first.at, first.actor, first.command_id, "", first.draws, (), facts
    )


def to_jsonl(log: Log) -> bytes:
    """Exports a log. An unsealed one ends in the bare secret, so only an operator may see it."""
    entries = [entry for record in log.records for entry in entries_of(record)]
    last = log.seal or {"type": "unsealed", "secret": log.secret.hex()}
    return msgspec.json.Encoder().encode_lines([log.header.as_stored(), *entries, last])
