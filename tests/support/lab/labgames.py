"""Tiny plug-in games for testing the platform. `tests.support.lab` installs them."""

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import NoOptions, Refusal, Ruleset, rank


class Add(Struct, frozen=True, tag=True):
    n: int


class Roll(Struct, frozen=True, tag=True):
    pass


class Pass(Struct, frozen=True, tag=True):
    pass


class Trip(Struct, frozen=True, tag=True):
    how: str


class Added(Struct, frozen=True, tag=True):
    seat: int
    n: int


class Passed(Struct, frozen=True, tag=True):
    seat: int


class Totals(Struct, frozen=True):
    totals: tuple[int, ...]
    turns: int = 0

    @property
    def seat(self):
        return self.turns % len(self.totals)


class Tally(Ruleset[NoOptions, Totals, Add | Roll | Pass | Trip, Added | Passed, Totals]):
    """On a turn, add 1, 2 or a die to your total until you pass. The first to 30 ends the game."""

    id, name, min_seats, max_seats = "tally", "Tally", 2, 4
    standing_orders = ("pass",)

    def initial(self, seats, options):
        return Totals((0,) * seats)

    def legal(self, state, seat):
        playing = seat == state.seat and self.result(state) is None
        return [Add(1), Add(2), Roll(), Pass()] if playing else []

    def decide(self, state, seat, move, rng):
        if move not in self.legal(state, seat):
            return Refusal("T1", "add 1 or 2, roll, or pass")
        if isinstance(move, Pass):
            return [Passed(seat)]
        return [Added(seat, move.n if isinstance(move, Add) else 1 + rng.below(6))]

    def evolve(self, state, event):
        if isinstance(event, Passed):
            return replace(state, turns=state.turns + 1)
        totals = tuple(n + event.n * (seat == event.seat) for seat, n in enumerate(state.totals))
        return replace(state, totals=totals)

    def result(self, state):
        if max(state.totals) >= 30 or state.turns >= 200:
            return rank([{"total": total} for total in state.totals])
        return None

    def ordered_move(self, state, seat, order):
        return Pass()

    def playout_move(self, state, seat, rng):
        return Pass()

    def candidates(self, state, seat):
        return [Pass()]  # So that a bot which stands in leaves the position as it is.


class Fragile(Tally):
    """Version 1 has a move that raises, exits or loops, and a position that it cannot show."""

    id = "fragile"

    def view(self, state, seat):
        if state.totals[0] == 13:
            raise ValueError("thirteen cannot be shown")
        return state

    def decide(self, state, seat, move, rng):
        while move == Trip("loop"):
            pass
        if move == Trip("exit"):
            raise SystemExit
        if move == Trip("raise"):
            raise KeyError("the hidden card is the queen")
        return super().decide(state, seat, move, rng)


class Mended(Tally):
    id, version = "fragile", 2

    def decide(self, state, seat, move, rng):
        return [Passed(seat)] if isinstance(move, Trip) else super().decide(state, seat, move, rng)


class Altered(Tally):
    """Would not have written version 1's logs."""

    id, version = "fragile", 3

    def decide(self, state, seat, move, rng):
        return [Added(seat, 7)] if move == Add(1) else super().decide(state, seat, move, rng)


class Pick(Struct, frozen=True, tag=True):
    n: int


class Picked(Struct, frozen=True, tag=True):
    seat: int
    n: int | None


class Picks(Struct, frozen=True):
    picks: tuple[int | None, ...]


class Showdown(Ruleset[NoOptions, Picks, Pick, Picked, Picks]):
    """Everyone picks a number in secret, at the same time."""

    id, name, min_seats, max_seats = "showdown", "Showdown", 2, 4

    def initial(self, seats, options):
        return Picks((None,) * seats)

    def legal(self, state, seat):
        return [Pick(n) for n in (111, 222, 333)] if state.picks[seat] is None else []

    def decide(self, state, seat, move, rng):
        return [Picked(seat, move.n)] if move in self.legal(state, seat) else Refusal("S1", "no")

    def evolve(self, state, event):
        return Picks(tuple(event.n if s == event.seat else n for s, n in enumerate(state.picks)))

    def result(self, state):
        return None if None in state.picks else rank([{"pick": n} for n in state.picks])

    def view(self, state, seat):
        return Picks(tuple(n if s == seat else n and 0 for s, n in enumerate(state.picks)))

    def open_view(self, state):
        return state

    def redact(self, event, seat):
        return event if seat == event.seat else None

    def sample(self, view, seat, options, rng):
        return Picks(tuple(rng.choice((111, 222, 333)) if n == 0 else n for n in view.picks))

    def reveals(self, event):
        return False


class Told(Struct, frozen=True, tag=True):
    seat: int
    n: int


class Whispers(Struct, frozen=True):
    told: tuple[int | None, ...]
    picks: tuple[int, ...] = ()


class Whisper(Ruleset[NoOptions, Whispers, Pick, Told | Picked, Whispers]):
    """Each seat is told a number that no view shows, and scores by picking it."""

    id, name, min_seats, max_seats = "whisper", "Whisper", 2, 4

    def initial(self, seats, options):
        return Whispers((None,) * seats)

    def setup(self, seats, options, rng):
        return [Told(seat, rng.below(40)) for seat in range(seats)]

    def legal(self, state, seat):
        return [Pick(n) for n in range(40)] if seat == len(state.picks) else []

    def decide(self, state, seat, move, rng):
        return [Picked(seat, move.n)] if move in self.legal(state, seat) else Refusal("W1", "no")

    def evolve(self, state, event):
        if isinstance(event, Picked):
            return replace(state, picks=(*state.picks, event.n))
        told = (event.n if seat == event.seat else n for seat, n in enumerate(state.told))
        return replace(state, told=tuple(told))

    def result(self, state):
        pairs = list(zip(state.told, state.picks, strict=False))
        return (
            rank([{"right": int(a == b)} for a, b in pairs])
            if len(pairs) == len(state.told)
            else None
        )

    def view(self, state, seat):
        return replace(state, told=(None,) * len(state.told))

    def redact(self, event, seat):
        return None if isinstance(event, Told) and seat != event.seat else event

    def sample(self, view, seat, options, rng):
        return replace(view, told=tuple(rng.below(40) if n is None else n for n in view.told))

    def recall(self, view, seat, options, seen):
        heard = [event for event in seen if isinstance(event, Told)]
        assert all(event.seat == seat for event in heard), "a bot heard another seat's number"
        return self.evolve(view, heard[0]) if heard else view


TALLY, SHOWDOWN, WHISPER = Tally(), Showdown(), Whisper()
FRAGILE, MENDED, ALTERED = Fragile(), Mended(), Altered()
