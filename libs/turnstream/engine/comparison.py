"""Compares the entries that the rules produce on a replay with those that a log holds."""

from typing import NamedTuple

import msgspec

from turnstream.contracts.entries import TABLE_ENTRIES, MoveMade
from turnstream.contracts.log import Entry
from turnstream.engine.evidence import canonical
from turnstream.engine.shapes import from_plain, to_plain


class Difference(NamedTuple):
    due: Entry
    """The entry that the rules give."""
    field: str | None
    """The first field in which the logged entry differs, or None if the log lacks the entry."""


def first_difference(due: list[Entry], logged: list[Entry]) -> Difference | None:
    """Finds the first entry that the log lacks, or holds in another form.

    Hashes are not compared, since they also differ when a platform entry has gained a field.
    """
    for ours, theirs in zip(due, logged, strict=False):
        theirs = _as_this_release_writes(theirs)
        for field in ("type", "data", "draws", "actor", "at", "command_id"):
            if canonical(getattr(ours, field)) != canonical(getattr(theirs, field)):
                return Difference(ours, field)
    return Difference(due[len(logged)], None) if len(due) > len(logged) else None


def has_unknown_fields(stored: object, known: object) -> bool:
    """Whether plain data has a field, at any depth, that was lost in decoding it to `known`."""
    if isinstance(stored, dict) and isinstance(known, dict):
        return any(k not in known or has_unknown_fields(v, known[k]) for k, v in stored.items())
    if isinstance(stored, list | tuple) and isinstance(known, list | tuple):
        return any(map(has_unknown_fields, stored, known))
    return False


def is_of_a_later_release(entry: Entry) -> bool:
    """Whether it is a platform entry with a field that this release does not know."""
    shape = TABLE_ENTRIES.get(entry.type)
    # Most entries are moves, so they take a shortcut. The game checks the move's own fields.
    if shape is MoveMade:
        return not entry.data.keys() <= set(shape.__struct_fields__)
    return shape is not None and has_unknown_fields(entry.data, _as_this_release_writes(entry).data)


def _as_this_release_writes(entry: Entry) -> Entry:
    """A platform entry with defaults for the fields that it lacks, and without unknown ones.

    A game's event stays as it is, since a game that changes its events has a new version.
    """
    if entry.type not in TABLE_ENTRIES:
        return entry
    try:
        data = to_plain(from_plain(entry.data, TABLE_ENTRIES[entry.type]))
    except msgspec.ValidationError:
        return entry
    del data["type"]
    return msgspec.structs.replace(entry, data=data)
