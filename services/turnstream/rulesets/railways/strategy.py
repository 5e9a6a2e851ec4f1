"""Rules of thumb: the moves that a bot considers, and how it imagines the game going on."""

from operator import itemgetter
from typing import TypeAlias

from msgspec.structs import replace

from turnstream.engine import Rng, Seat
from turnstream.rulesets.railways import cities, offers, shares
from turnstream.rulesets.railways.cards import Share
from turnstream.rulesets.railways.habits import USUAL, Habits
from turnstream.rulesets.railways.money import HUNDRED, half, whole_hundreds
from turnstream.rulesets.railways.moves import (
    Allow,
    BuyAsDirector,
    ChooseStartCity,
    FoundCompany,
    Move,
    Pass,
    Preempt,
    ProposePrice,
    TakeAid,
)
from turnstream.rulesets.railways.outlook import paydays, share_value
from turnstream.rulesets.railways.state import Company, Offer, Phase, State

Rated: TypeAlias = tuple[float, Move]

DOUBT = 0.5
"""How far imagined players misjudge the number of paydays, either way."""
CITY_WHIM, SHARE_WHIM = 600, 1000
"""The most dollars by which an imagined rival overrates a move."""
MOST_CANDIDATES = 6


def worth_searching(state: State, seat: Seat, habits: Habits = USUAL) -> list[Move]:
    """The best few moves, and the first two of them at other prices."""
    rated = sorted(_rated(state, seat, paydays(state), habits), key=itemgetter(0), reverse=True)
    moves = [move for _, move in rated[:MOST_CANDIDATES]]
    repriced = [other for move in moves[:2] for other in _at_other_prices(state, seat, move)]
    return list(dict.fromkeys(moves + repriced))


def _at_other_prices(state: State, seat: Seat, move: Move) -> list[Move]:
    if not isinstance(move, FoundCompany | ProposePrice):
        return []
    share = state.share_columns[move.column][-1]
    prices = [_hundreds(move.price * 0.6), _hundreds(move.price * 1.4) + HUNDRED]
    if (director := state.company(share.company).director) is None:
        prices.append(2 * move.price + 2 * HUNDRED)
        highest = state.cash[seat]
    else:
        prices += [move.price - HUNDRED, _unmatchable(state, director)]
        highest = offers.highest_offer(state, seat, director)
    lowest = shares.lowest_price(state, seat, share)
    return [replace(move, price=price) for price in prices if lowest <= price <= highest]


def _unmatchable(state: State, director: Seat) -> int:
    """The least that the director could not pay."""
    return whole_hundreds(state.cash[director]) + HUNDRED


def quick_move(state: State, seat: Seat, rng: Rng, habits: Habits = USUAL) -> Move:
    """The best move by rule of thumb, for a player who is more or less hopeful.

    If imagined directors all drew the line at one price, the search would bid just above it.
    """
    return max(_rated(state, seat, _hoped_for(state, rng), habits), key=itemgetter(0))[1]


def rivals_move(state: State, seat: Seat, rng: Rng) -> Move:
    """One of the better moves by rule of thumb, so that no plan hangs on a rival's exact habits."""
    rated = _rated(state, seat, _hoped_for(state, rng), USUAL)
    whim = CITY_WHIM if state.phase is Phase.CITIES else SHARE_WHIM
    return max(rated, key=lambda one: one[0] + rng.below(whim))[1]


def _hoped_for(state: State, rng: Rng) -> float:
    hope = 1 + DOUBT * (rng.below(21) - 10) / 10
    return max(1, paydays(state) * hope)


def _rated(state: State, seat: Seat, rounds: float, habits: Habits) -> list[Rated]:
    """Some legal moves, each with about what it gains in dollars over this many paydays."""
    if state.phase is Phase.CITIES:
        return _purchases(state, seat, rounds, habits)
    if state.offer:
        return _answers(state, state.offer, rounds, habits)
    if state.founding:
        return [
            (
                city.income * rounds / habits.rounds_per_start_income + city.symbols * HUNDRED,
                ChooseStartCity(city.name),
            )
            for city in dict.fromkeys(state.start_cities)
        ]
    trades = [
        trade
        for column, share in shares.available_shares(state)
        if (trade := _trade(state, seat, column, share, rounds, habits))
    ]
    if state.preempted:
        trades.append((0, Pass()))
    return trades or [(0, TakeAid())]


def _trade(
    state: State, seat: Seat, column: int, share: Share, rounds: float, habits: Habits
) -> Rated | None:
    cash, lowest = state.cash[seat], shares.lowest_price(state, seat, share)
    if lowest > cash:
        return None
    company, dearness = state.company(share.company), _dearness(rounds, habits)
    move: Move
    if company.director is None:
        wish = habits.founding_base + (rounds - 1) * habits.founding_per_round
        price = max(lowest, _hundreds(min(cash * habits.founding_part, wish)))
        move, to_treasury, liking = FoundCompany(column, price), price, habits.for_founding
    elif company.director == seat:
        price, liking = lowest, habits.for_own_share
        move, to_treasury = BuyAsDirector(column), half(price, state.exact_halves)
    else:
        fair = _hundreds(share_value(company, rounds, 1, 0, habits) * habits.offer_part / dearness)
        highest = whole_hundreds(offers.highest_offer(state, seat, company.director))
        price = max(lowest, min(fair, highest, _unmatchable(state, company.director)))
        move, to_treasury = ProposePrice(column, price), half(price, state.exact_halves)
        liking = habits.for_proposing + habits.for_taking_over * offers.takes_over(company, seat)
    return _gain(company, seat, rounds, to_treasury, habits) - price * dearness + liking, move


def _gain(company: Company, seat: Seat, rounds: float, to_treasury: int, habits: Habits) -> float:
    """A further share, less what it takes from those that the seat already holds."""
    before = share_value(company, rounds, 0, 0, habits)
    after = share_value(company, rounds, 1, to_treasury, habits)
    return after + _stake(company, seat, habits.rivalry) * (after - before)


def _answers(state: State, offer: Offer, rounds: float, habits: Habits) -> list[Rated]:
    if offer.price > state.cash[offer.director]:
        return [(0, Allow())]
    assert state.turn is not None
    company = state.company(offer.company)
    further = company.holdings[offer.director] - 2
    part = habits.preempt_part + habits.preempt_part_per_share * further
    value = share_value(company, rounds, 1, 0, habits) * part + habits.for_preempting
    value += habits.for_staying_director * offers.takes_over(company, state.turn)
    return [(0, Allow()), (value - offer.price * _dearness(rounds, habits), Preempt())]


def _purchases(state: State, seat: Seat, rounds: float, habits: Habits) -> list[Rated]:
    """A city is good for a seat with the larger stake; the others would rather waste money."""
    rated: list[Rated] = [(0, Pass())]
    thrift = habits.thrift * (1 - 1 / rounds)
    for move in cities.purchases(state, seat):
        company, city = state.company(move.company), state.city_columns[move.column][-1]
        income = city.income - thrift * city.cost * habits.income_per_dollar
        bonus = city.symbols * habits.city_symbol - thrift * city.cost * habits.bonus_per_dollar
        per_share = income * rounds / (sum(company.holdings) + 1 - 1 / rounds) + bonus
        rated.append((_stake(company, seat, habits.city_rivalry) * per_share, move))
    return rated


def _stake(company: Company, seat: Seat, rivalry: float) -> float:
    """The seat's shares, less those of an average rival."""
    held = company.holdings
    return held[seat] - rivalry * (sum(held) - held[seat]) / (len(held) - 1)


def _dearness(rounds: float, habits: Habits) -> float:
    """A dollar counts for more while there is time to invest it."""
    return habits.dearness + habits.interest * (rounds - 1)


def _hundreds(amount: float) -> int:
    return round(amount / HUNDRED) * HUNDRED
