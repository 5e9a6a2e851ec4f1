"""What a seat plays for, in each kind of game."""

from collections.abc import Sequence
from typing import NamedTuple

from turnstream.contracts.tables import Kind
from turnstream.engine.bots.playout import PlayoutEnd
from turnstream.engine.ruleset import Seat


class Aim(NamedTuple):
    kind: Kind = Kind()
    par: float = 0.0
    """Where there is no rival, the score to compare with: what the game usually gives from here."""

    def lead(self, ending: PlayoutEnd, seat: Seat) -> float:
        """How far the seat's side is ahead of its rivals, in points."""
        if not ending.is_judged:
            return 0.0
        scores, sign = ending.scores, self.kind.sign
        own = self.kind.side_of(seat, len(scores))
        rivals = [sign * score for other, score in enumerate(scores) if other not in own]
        if not rivals:
            return sign * (scores[seat] - self.par)
        # The best rival is the one to beat, but one play-out says little about who that will be. So
        # compare with a score halfway between the best rival's and the rivals' mean.
        return sign * scores[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2

    def share(self, shares: Sequence[float], seat: Seat) -> float:
        """The share of the win that goes to the seat's side."""
        return sum(shares[one] for one in self.kind.side_of(seat, len(shares)))

    def worth(self, ending: PlayoutEnd, seat: Seat, usual_lead: float) -> float:
        """Rates an ending from 0 to 1: half by the lead, and half by the share of the win.

        A play-out that stopped before the end of the game is rated by the lead alone.

        Games score on any scale, so the lead is measured against `usual_lead`, the mean size of the
        leads that the search has seen.
        """
        points = self.lead(ending, seat)
        ahead = 0.5 + 0.5 * points / (abs(points) + (2 * usual_lead or 1.0))
        return (ahead + self.share(ending.shares, seat)) / 2 if ending.shares else ahead
