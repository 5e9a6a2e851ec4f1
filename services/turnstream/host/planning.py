"""Checking the seats and options of a table to be."""

import asyncio
from typing import Any

import msgspec

from turnstream.contracts.commands import Plan
from turnstream.contracts.errors import Rejected
from turnstream.engine import options
from turnstream.engine.cards import BadCards, files
from turnstream.engine.errors import BadInput
from turnstream.engine.kinds import kind_of
from turnstream.engine.ruleset import AnyRuleset
from turnstream.writer.watchdog import WATCHDOG, TookTooLong

_FILES_WAITING = 16


class Planner:
    """Opens uploaded card files one at a time, in a thread, so that they delay no table's moves."""

    def __init__(self, rules: AnyRuleset) -> None:
        self._rules = rules
        self._opening = asyncio.Lock()
        self._waiting = 0

    async def plan(self, seats: int, given: bytes) -> bytes:
        """`given` is the options as JSON, and the answer is a `Plan`. Raises `Rejected`."""
        try:
            options.check_seats(self._rules, seats)
        except BadInput as error:
            raise Rejected(422, "bad_seats", str(error)) from None
        try:
            wishes = msgspec.json.decode(given, type=dict)
            match wishes.get("cards"):
                case {"base64": str(encoded), **rest} if self._rules.cards and not rest:
                    wishes["cards"] = await self._open(files.from_base64(encoded))
            with WATCHDOG:
                return msgspec.json.encode(_plan(self._rules, seats, wishes))
        except (BadInput, msgspec.DecodeError) as error:
            faults = error.faults if isinstance(error, BadCards) else ()
            raise Rejected(422, "bad_option", str(error), faults=faults) from None
        except (TookTooLong, SystemExit) as error:
            raise RuntimeError("the rules failed to check a table's options") from error

    async def _open(self, data: bytes) -> object:
        if self._waiting >= _FILES_WAITING:
            raise Rejected(503, "overloaded", "too many card files are waiting; try again shortly")
        self._waiting += 1
        try:
            async with self._opening:
                return await asyncio.to_thread(files.open_file, data)
        finally:
            self._waiting -= 1


def _plan(rules: AnyRuleset, seats: int, wishes: dict[str, Any]) -> Plan:
    resolved = options.resolve_options(rules, wishes)
    plain, cards = options.split_options(rules, resolved)
    custom = options.has_custom_cards(rules, resolved)
    kind = kind_of(rules, seats, resolved)
    return Plan(rules.id, rules.version, seats, plain, cards, custom, kind=kind)
