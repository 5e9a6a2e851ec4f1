"""A price proposed for another director's share, and the answer out of turn (R8-R9b)."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.railways.events import (
    DirectorChanged,
    Event,
    OfferAllowed,
    OfferUnmatched,
    PriceProposed,
    ShareBought,
    SharePreempted,
)
from turnstream.rulesets.railways.money import HUNDRED, half
from turnstream.rulesets.railways.moves import Allow, Move, Preempt, ProposePrice
from turnstream.rulesets.railways.state import Company, Offer, Preemption, State


def highest_offer(state: State, seat: Seat, director: Seat) -> int:
    """R9b, R13: what the seat can pay, and under R9b the director too. $100 is always allowed."""
    cash = state.cash[seat]
    return min(cash, max(state.cash[director], HUNDRED)) if state.caps_offers else cash


def propose(state: State, seat: Seat, director: Seat, move: ProposePrice) -> list[Event]:
    """R8: the director is asked, unless everyone can see that they cannot pay (R13)."""
    company = state.share_columns[move.column][-1].company
    proposed = PriceProposed(seat, company, move.column, move.price, director)
    # With hidden cash they are always asked: not asking would show how little they have.
    if state.open_cash and state.cash[director] < move.price:
        offer = Offer(move.column, company, move.price, director)
        return [proposed, OfferUnmatched(director), *_sale(state, seat, offer)]
    return [proposed]


def answers(state: State, offer: Offer) -> list[Move]:
    """R13: nobody pre-empts at a price that they cannot pay."""
    return [Allow(), Preempt()] if state.cash[offer.director] >= offer.price else [Allow()]


def answer(state: State, offer: Offer, move: Move) -> list[Event] | Refusal:
    assert state.turn is not None
    match move:
        case Allow():
            return [OfferAllowed(offer.director), *_sale(state, state.turn, offer)]
        case Preempt() if move in answers(state, offer):
            return [_preemption(state, state.turn, offer)]
        case Preempt():
            return Refusal("R13", "you cannot pre-empt at a price that you cannot pay")
        case _:
            return Refusal("R8", "answer the offer: allow it, or buy the share yourself")


def _sale(state: State, buyer: Seat, offer: Offer) -> list[Event]:
    """R8: half to the treasury. A buyer who draws level with the director takes over."""
    to_treasury = half(offer.price, state.exact_halves)
    bought = ShareBought(buyer, offer.company, offer.column, offer.price, to_treasury)
    if takes_over(state.company(offer.company), buyer):
        return [bought, DirectorChanged(buyer, offer.company)]
    return [bought]


def takes_over(company: Company, buyer: Seat) -> bool:
    """R8: one more share would draw the buyer level with the director."""
    assert company.director is not None
    return company.holdings[buyer] + 1 >= company.holdings[company.director]


def _preemption(state: State, proposer: Seat, offer: Offer) -> SharePreempted:
    """R9, R9a: half to the proposer; half to the bank or, as published, to the treasury."""
    to_proposer = half(offer.price, state.exact_halves)
    return SharePreempted(
        offer.director,
        offer.company,
        offer.column,
        offer.price,
        proposer,
        to_proposer,
        treasurys_part(state.preemption, to_proposer),
    )


def treasurys_part(rule: Preemption, half_price: int) -> int:
    """R9a: what the treasury gets from a pre-emption."""
    return half_price if rule is Preemption.PUBLISHED else 0
