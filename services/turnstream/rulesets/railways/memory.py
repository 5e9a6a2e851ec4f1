"""What a seat knows of hidden cash: all of it, if it has counted from the deal. For the bots."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from turnstream.rulesets.railways.deal import before_the_deal
from turnstream.rulesets.railways.events import DirectorBought, DirectorBoughtUnseen, SharesLaidOut
from turnstream.rulesets.railways.evolve import evolve
from turnstream.rulesets.railways.money import DIRECTORS_PRICE
from turnstream.rulesets.railways.state import Options
from turnstream.rulesets.railways.view import View


def with_cash_counted(view: View, options: Options, seen: Sequence[Any]) -> View:
    if options.open_cash or not isinstance(seen[0], SharesLaidOut):
        return view
    state = before_the_deal(len(view.cash), options)
    for event in seen:
        if isinstance(event, DirectorBoughtUnseen):
            # R7, R11: the fixed price, or all that a poorer director has.
            price = min(DIRECTORS_PRICE, state.cash[event.seat])
            state = evolve(state, DirectorBought(event.seat, event.company, event.column, price, 0))
        else:
            state = evolve(state, event)
    return replace(view, cash=state.cash, dividends=state.dividends)
