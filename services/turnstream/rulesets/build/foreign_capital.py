"""F1, F2: investing in Foreign Capital. It comes back (F3) in turn.py."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.build.state import Phase, State
from turnstream.rulesets.build.turn import FOREIGN_CAPITAL

_OFF = Refusal("F1", "this table plays without investing in Foreign Capital")
_TOO_LATE = Refusal("F1", "nobody may invest in the last round")
_ONLY_ONCE = Refusal("F1", "you have already made your one investment")
_FULL = Refusal("F1", f"an investment has at most {FOREIGN_CAPITAL} cards")


def refuse_investment(state: State, seat: Seat) -> Refusal | None:
    """F1: once per game, 1 to 3 cards. Each card is a move, and any other move closes it."""
    invested = state.players[seat].invested
    if not state.foreign_capital:
        return _OFF
    if state.last_round:
        return _TOO_LATE
    if invested and state.phase is not Phase.INVESTING:
        return _ONLY_ONCE
    if len(invested) == FOREIGN_CAPITAL:
        return _FULL
    return None
