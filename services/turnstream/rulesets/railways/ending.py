"""The end of the game (R19, R21, R22)."""

from turnstream.engine import Standing, rank
from turnstream.rulesets.railways.events import CoastToCoastPaid, LastRoundCalled
from turnstream.rulesets.railways.money import HUNDRED, STARTING_CASH
from turnstream.rulesets.railways.state import Ending, Phase, State

FEW_CITIES = 5


def last_round_before_cities(state: State) -> list[LastRoundCalled]:
    """R19: fewer shares than players at the end of phase 1, or 5 cities at the start of 2."""
    if state.shares_left < state.seats:
        return [LastRoundCalled(Ending.FEW_SHARES)]
    if state.cities_left <= FEW_CITIES:
        return [LastRoundCalled(Ending.FEW_CITIES)]
    return []


def last_round_after_cities(state: State) -> list[LastRoundCalled]:
    """R19: the cities ran out during phase 2."""
    if state.last_round is None and not state.cities_left:
        return [LastRoundCalled(Ending.NO_CITIES)]
    return []


def end_is_near(state: State) -> bool:
    """R19: this is the last round, or would be called so with one share or one city fewer."""
    return (
        state.last_round is not None
        or (state.phase is Phase.SHARES and state.shares_left <= state.seats)
        or state.cities_left <= FEW_CITIES + (state.phase is Phase.CITIES)
    )


def symbols_worth(shares: int, symbols: int) -> int:
    """R21: $100 for each share and symbol."""
    return shares * symbols * HUNDRED


def coast_to_coast(state: State) -> list[CoastToCoastPaid]:
    """R21: each company with symbols pays its shareholders."""
    return [
        CoastToCoastPaid(
            company.name,
            company.symbols,
            tuple([symbols_worth(held, company.symbols) for held in company.holdings]),
        )
        for company in state.companies
        if company.symbols
    ]


def standings(state: State) -> tuple[Standing, ...]:
    """R22: most money; a tie goes to the last round's first player, then clockwise."""
    bonuses = coast_to_coast(state)
    sources = []
    for seat, cash in enumerate(state.cash):
        received = {
            "starting_cash": STARTING_CASH[state.seats],
            "dividends": state.dividends[seat],
            "coast_to_coast": sum(bonus.paid[seat] for bonus in bonuses),
        }
        sources.append({**received, "trading": cash - sum(received.values())})
    return rank(sources, tiebreak=lambda seat: -((seat - state.first) % state.seats))
