"""Phase 1: a player's turn at trading shares (R6, R7, R10-R13). `offers` has the answer."""

from functools import lru_cache

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.railways.cards import Share
from turnstream.rulesets.railways.events import (
    AidTaken,
    CompanyFounded,
    DirectorBought,
    Event,
    Passed,
    StartCityChosen,
)
from turnstream.rulesets.railways.money import BANK_AID, DIRECTORS_PRICE, HUNDRED, half
from turnstream.rulesets.railways.moves import (
    Allow,
    BuyAsDirector,
    BuyCity,
    ChooseStartCity,
    FoundCompany,
    Move,
    Pass,
    Preempt,
    ProposePrice,
    TakeAid,
)
from turnstream.rulesets.railways.offers import highest_offer, propose
from turnstream.rulesets.railways.state import State


def next_trader(state: State) -> Seat | None:
    """R12: one turn each from the first player, while a share is left."""
    if not any(state.share_columns):
        return None
    if state.turn is None:
        return state.first
    seat = (state.turn + 1) % state.seats
    return None if seat == state.first else seat


def available_shares(state: State) -> list[tuple[int, Share]]:
    return [(column, shares[-1]) for column, shares in enumerate(state.share_columns) if shares]


def directors_price(state: State, seat: Seat) -> int:
    """R7, R11: $1000, or all that is left to a player who directs every available share."""
    cash = state.cash[seat]
    if 0 < cash < DIRECTORS_PRICE and all(
        state.company(share.company).director == seat for _, share in available_shares(state)
    ):
        return cash
    return DIRECTORS_PRICE


def lowest_price(state: State, seat: Seat, share: Share) -> int:
    """R6, R7, R8: the least that a seat could pay for a share."""
    director = state.company(share.company).director
    if director is None:
        return share.minimum
    return directors_price(state, seat) if director == seat else HUNDRED


def needs_aid(state: State, seat: Seat) -> bool:
    """R10, R13: no available share is within the seat's means."""
    cash = state.cash[seat]
    for shares in state.share_columns:
        if shares and lowest_price(state, seat, shares[-1]) <= cash:
            return False
    return True


def trades(state: State, seat: Seat) -> list[Move]:
    """R13: every purchase that the seat can pay for, or else the bank's aid."""
    cash = state.cash[seat]
    moves: list[Move] = []
    for column, share in available_shares(state):
        director = state.company(share.company).director
        if director is None:
            moves += _at_each_price(FoundCompany, column, share.minimum, cash)
        elif director != seat:
            moves += _at_each_price(
                ProposePrice, column, HUNDRED, highest_offer(state, seat, director)
            )
        elif directors_price(state, seat) <= cash:
            moves.append(BuyAsDirector(column))
    if not moves:
        moves.append(TakeAid())
    if state.preempted:
        moves.append(Pass())
    return moves


@lru_cache(maxsize=512)
def _at_each_price(
    move: type[FoundCompany | ProposePrice], column: int, lowest: int, highest: int
) -> tuple[Move, ...]:
    return tuple(move(column, price) for price in range(lowest, highest + 1, HUNDRED))


def trade(state: State, seat: Seat, move: Move) -> list[Event] | Refusal:
    match move:
        case FoundCompany() | BuyAsDirector() | ProposePrice():
            return _buy(state, seat, move)
        case TakeAid() if needs_aid(state, seat):
            return [AidTaken(seat, BANK_AID)]
        case TakeAid():
            return Refusal("R10", "the bank aids only a player who can afford no share")
        case Pass() if state.preempted:
            return [Passed(seat)]
        case Pass():
            return Refusal("R13", "you may pass only after being pre-empted in this turn")
        case ChooseStartCity():
            return Refusal("R6", "a start city is chosen on founding a company")
        case Allow() | Preempt():
            return Refusal("R8", "there is no offer to answer")
        case BuyCity():
            return Refusal("R14", "cities are bought after the shares are traded")


def _buy(
    state: State, seat: Seat, move: FoundCompany | BuyAsDirector | ProposePrice
) -> list[Event] | Refusal:
    if not 0 <= move.column < len(state.share_columns) or not state.share_columns[move.column]:
        return Refusal("R1", "there is no share in that column")
    share = state.share_columns[move.column][-1]
    director = state.company(share.company).director
    if director is None:
        if not isinstance(move, FoundCompany):
            return Refusal("R6", f"{share.company} has no director yet: it must be founded")
        refusal = _bad_price(state, seat, move.price, share.minimum, "R6")
        return refusal or _found(state, seat, share, move)
    if director == seat:
        if not isinstance(move, BuyAsDirector):
            return Refusal("R7", f"you direct {share.company}, so its price is fixed")
        return _buy_as_director(state, seat, share, move.column)
    if not isinstance(move, ProposePrice):
        return Refusal("R8", f"another player directs {share.company}: propose a price")
    if refusal := _bad_price(state, seat, move.price, HUNDRED, "R8"):
        return refusal
    if move.price > highest_offer(state, seat, director):
        return Refusal("R9b", "above $100, the price must be one that the director can pay too")
    return propose(state, seat, director, move)


def _bad_price(state: State, seat: Seat, price: int, lowest: int, rule: str) -> Refusal | None:
    if price < lowest or price % HUNDRED:
        return Refusal(rule, f"the price must be a multiple of $100, and at least ${lowest}")
    if price > state.cash[seat]:
        return Refusal("R13", "you cannot name a price that you cannot pay")
    return None


def _found(state: State, seat: Seat, share: Share, move: FoundCompany) -> list[Event]:
    """R6: the whole price goes to the treasury. The last start city needs no choosing."""
    events: list[Event] = [CompanyFounded(seat, share.company, move.column, move.price)]
    if len(choices := start_cities(state)) == 1:
        events.append(StartCityChosen(share.company, choices[0].city))
    return events


def _buy_as_director(state: State, seat: Seat, share: Share, column: int) -> list[Event] | Refusal:
    """R7, R11: half to the bank, half to the treasury."""
    price = directors_price(state, seat)
    if price > state.cash[seat]:
        return Refusal("R7", f"a share of a company that you direct costs ${DIRECTORS_PRICE}")
    to_treasury = half(price, state.exact_halves)
    return [DirectorBought(seat, share.company, column, price, to_treasury, not state.open_cash)]


def start_cities(state: State) -> list[ChooseStartCity]:
    """R6: any start city that no company has."""
    names = dict.fromkeys(city.name for city in state.start_cities)
    return [ChooseStartCity(name) for name in names]


def choose_start_city(state: State, company: str, move: Move) -> list[Event] | Refusal:
    if not isinstance(move, ChooseStartCity) or move not in start_cities(state):
        return Refusal("R6", f"choose one of the free start cities for {company}")
    return [StartCityChosen(company, move.city)]
