"""The order of play: what is asked now, and what follows up to the next choice."""

from typing import TypeAlias

from turnstream.engine import Refusal, Seat, Unfolding
from turnstream.rulesets.railways import cities, ending, income, offers, shares
from turnstream.rulesets.railways.events import (
    AidTaken,
    CityPhaseBegan,
    Event,
    GameEnded,
    IncomePhaseBegan,
    RoundBegan,
    SharePreempted,
    TurnBegan,
)
from turnstream.rulesets.railways.evolve import evolve
from turnstream.rulesets.railways.money import BANK_AID
from turnstream.rulesets.railways.moves import Move, Pass
from turnstream.rulesets.railways.state import Phase, State

Play: TypeAlias = Unfolding[State, Event]


def choices(state: State, seat: Seat) -> list[Move]:
    """The moves of the seat that is to move."""
    if state.phase is Phase.CITIES:
        return [*cities.purchases(state, seat), Pass()]
    if state.offer:
        return offers.answers(state, state.offer)
    if state.founding:
        return [*shares.start_cities(state)]
    return shares.trades(state, seat)


def make(state: State, seat: Seat, move: Move) -> list[Event] | Refusal:
    """What a move does by itself."""
    if state.phase is Phase.CITIES:
        return cities.buy_or_pass(state, seat, move)
    if state.offer:
        return offers.answer(state, state.offer, move)
    if state.founding:
        return shares.choose_start_city(state, state.founding, move)
    return shares.trade(state, seat, move)


def until_a_choice(state: State, events: list[Event]) -> Play:
    """These events, and all that follows until somebody must choose or the game is over."""
    play: Play = Unfolding(state, evolve)
    play.emit(*events)
    if not _turn_goes_on(play.state, events[-1]):
        while play.state.phase is not Phase.OVER and not _next_turn(play):
            pass
    return play


def _turn_goes_on(state: State, latest: Event) -> bool:
    """R9, R12: a pre-empted player chooses again, if a share is left."""
    if isinstance(latest, SharePreempted):
        return any(state.share_columns)
    return bool(state.offer or state.founding)


def _next_turn(play: Play) -> bool:
    """Gives the turn to the next player, or ends the phase. True if there is now a choice."""
    state = play.state
    if state.phase is Phase.CITIES:
        if (seat := cities.next_buyer(state)) is None:
            _finish_round(play)
            return False
    elif (seat := shares.next_trader(state)) is None:
        play.emit(*ending.last_round_before_cities(state), CityPhaseBegan())
        return False
    elif state.open_cash and shares.needs_aid(state, seat):
        # R10 leaves no choice. With hidden cash the player still makes the move themselves.
        play.emit(TurnBegan(seat), AidTaken(seat, BANK_AID))
        return False
    play.emit(TurnBegan(seat))
    return True


def _finish_round(play: Play) -> None:
    """R5, R19: income; then the end, or a new round with the next first player."""
    play.emit(*ending.last_round_after_cities(play.state), IncomePhaseBegan())
    play.emit(*income.pay_income(play.state))
    state = play.state
    if state.last_round:
        play.emit(*ending.coast_to_coast(state), GameEnded())
    else:
        play.emit(RoundBegan(state.round + 1, (state.first + 1) % state.seats))
