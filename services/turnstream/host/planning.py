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
from turnstream.runtime.turnstile import Turnstile
from turnstream.writer.watchdog import WATCHDOG, TookTooLong

_FILES_PER_SENDER = 16
_FILES_WAITING = 64


class Planner:
    """Opens uploaded card files one at a time, in a thread, so that they delay no table's moves."""

    def __init__(self, rules: AnyRuleset) -> None:
        self._rules = rules
        self._opening = Turnstile("card files", _FILES_PER_SENDER, _FILES_WAITING)

    async def plan(self, seats: int, given: bytes, sender: str = "") -> bytes:
        """`given` is the options as JSON, and the answer is a `Plan`. Raises `Rejected`."""
        try:
            options.check_seats(self._rules, seats)
        except BadInput as error:
            raise Rejected(422, "bad_seats", str(error)) from None
        try:
            wishes = msgspec.json.decode(given, type=dict)
            match wishes.get("cards"):
                case {"base64": str(encoded), **rest} if self._rules.cards and not rest:
                    wishes["cards"] = await self._open(files.from_base64(encoded), sender)
            with WATCHDOG:
                return msgspec.json.encode(_plan(self._rules, seats, wishes))
        except (BadInput, msgspec.DecodeError) as error:
            faults = error.faults if isinstance(error, BadCards) else ()
            raise Rejected(422, "bad_option", str(error), faults=faults) from None
        except (TookTooLong, SystemExit) as error:
            raise RuntimeError("the rules failed to check a table's options") from error

    async def _open(self, data: bytes, sender: str) -> object:
        async with self._opening.turn(sender):
            return await asyncio.to_thread(files.open_file, data)


def _plan(rules: AnyRuleset, seats: int, wishes: dict[str, Any]) -> Plan:
    resolved = options.resolve_options(rules, wishes)
    plain, cards = options.split_options(rules, resolved)
    custom = options.has_custom_cards(rules, resolved)
    kind = kind_of(rules, seats, resolved)
    return Plan(rules.id, rules.version, seats, plain, cards, custom, kind=kind)
