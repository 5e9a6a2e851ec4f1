"""Phase 2: buying cities (R14-R16)."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.railways.events import CityBought, Event, Passed
from turnstream.rulesets.railways.moves import BuyCity, Move, Pass
from turnstream.rulesets.railways.state import State


def purchases(state: State, seat: Seat) -> list[BuyCity]:
    """R14, R15: a bottom city that the treasury can pay for, once for each company held."""
    return [
        BuyCity(column, company.name)
        for company in state.companies
        if company.holdings[seat] and seat not in company.buyers
        for column, cities in enumerate(state.city_columns)
        if cities and cities[-1].cost <= company.treasury
    ]


def next_buyer(state: State) -> Seat | None:
    """R14, R16: round and round from the first player, skipping who has passed or cannot buy."""
    start = state.first if state.turn is None else state.turn + 1
    seats = state.seats
    for step in range(seats):
        seat = (start + step) % seats
        if seat not in state.passed and purchases(state, seat):
            return seat
    return None


def buy_or_pass(state: State, seat: Seat, move: Move) -> list[Event] | Refusal:
    if isinstance(move, Pass):
        return [Passed(seat)]
    if not isinstance(move, BuyCity):
        return Refusal("R14", "buy a city or pass")
    if not 0 <= move.column < len(state.city_columns) or not state.city_columns[move.column]:
        return Refusal("R14", "there is no city in that column")
    city = state.city_columns[move.column][-1]
    company = next((each for each in state.companies if each.name == move.company), None)
    if company is None or not company.holdings[seat]:
        return Refusal("R14", "you may buy only for a company in which you hold a share")
    if seat in company.buyers:
        return Refusal("R15", f"you have already bought a city for {company.name} in this phase")
    if city.cost > company.treasury:
        return Refusal("R14", f"the treasury of {company.name} cannot pay ${city.cost}")
    return [CityBought(seat, company.name, move.column, city.name, city.cost)]
