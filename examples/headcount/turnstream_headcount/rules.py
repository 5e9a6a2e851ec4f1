"""Headcount: a game of typed moves, in which the lowest score wins."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnstream.engine import (
    Blank,
    NoOptions,
    PerSeat,
    Refusal,
    Rng,
    Ruleset,
    Seat,
    Standing,
    Undrawn,
    rank_lowest,
)

ROUNDS = 3
MOST = 1_000_000


class Found(Struct, frozen=True, tag=True):
    paper: Annotated[str, Meta(min_length=1, max_length=24)]


class Report(Struct, frozen=True, tag=True):
    people: Annotated[int, Meta(ge=1, le=MOST)]


class Founded(Struct, frozen=True, tag=True):
    seat: Seat
    paper: str


class Gathered(Struct, frozen=True, tag=True):
    police: int
    organisers: int


class Reported(Struct, frozen=True, tag=True):
    seat: Seat
    people: int


class Counted(Struct, frozen=True, tag=True):
    people: int
    errors: tuple[int, ...]


Move = Found | Report
Event = Founded | Gathered | Reported | Counted


class State(Struct, frozen=True):
    papers: Annotated[tuple[str | None, ...], PerSeat()]
    reports: Annotated[tuple[int | None, ...], PerSeat()]
    errors: Annotated[tuple[int, ...], PerSeat()]
    police: int = 1
    organisers: int = MOST
    counted: Annotated[int, Undrawn()] = 0


def gathering(rng: Rng) -> Gathered:
    police = 1 + rng.below(MOST // 4)
    return Gathered(police, MOST // 2 + rng.below(MOST // 2))


class Headcount(Ruleset[NoOptions, State, Move, Event, State]):
    id = "headcount"
    name = "Headcount"
    min_seats = 1
    max_seats = 4
    lowest_wins = True

    def initial(self, seats: int, options: NoOptions) -> State:
        return State((None,) * seats, (None,) * seats, (0,) * seats)

    def setup(self, seats: int, options: NoOptions, rng: Rng) -> Sequence[Event]:
        return [gathering(rng)]

    def legal(self, state: State, seat: Seat) -> Sequence[Move]:
        return []  # Every move of this game is filled in.

    def blanks(self, state: State, seat: Seat) -> Sequence[Blank]:
        if state.papers[seat] is None:
            return [Blank("Found")]
        if state.reports[seat] is None and state.counted < ROUNDS:
            return [Blank("Report", ranges={"people": (state.police, state.organisers)})]
        return []

    def propose(self, state: State, seat: Seat, rng: Rng) -> Sequence[Move]:
        if state.papers[seat] is None:
            return [Found(rng.choice(("The Bugle", "The Echo", "The Lantern", "The Post")))]
        return [Report(state.police + rng.below(state.organisers - state.police)) for _ in range(8)]

    def decide(self, state: State, seat: Seat, move: Move, rng: Rng) -> Sequence[Event] | Refusal:
        if isinstance(move, Found) != (state.papers[seat] is None):
            return Refusal("1", "you name your paper once, before you report")
        if isinstance(move, Found):
            return [Founded(seat, move.paper)]
        if not state.police <= move.people <= state.organisers:
            return Refusal("2", "report a number between the police's and the organisers'")
        reported = Reported(seat, move.people)
        reports = [one for one in self.evolve(state, reported).reports if one is not None]
        if len(reports) < len(state.reports):
            return [reported]
        people = state.police + rng.below(state.organisers - state.police + 1)
        counted = Counted(people, tuple(abs(one - people) // 1000 for one in reports))
        return [reported, counted, *([gathering(rng)] if state.counted + 1 < ROUNDS else [])]

    def evolve(self, state: State, event: Event) -> State:
        match event:
            case Founded(seat, paper):
                papers = (*state.papers[:seat], paper, *state.papers[seat + 1 :])
                return replace(state, papers=papers)
            case Gathered(police, organisers):
                reports = (None,) * len(state.reports)
                return replace(state, police=police, organisers=organisers, reports=reports)
            case Reported(seat, people):
                made = (*state.reports[:seat], people, *state.reports[seat + 1 :])
                return replace(state, reports=made)
            case Counted(_, errors):
                totals = tuple(old + new for old, new in zip(state.errors, errors, strict=True))
                return replace(state, errors=totals, counted=state.counted + 1)

    def result(self, state: State) -> Sequence[Standing] | None:
        if state.counted < ROUNDS:
            return None
        return rank_lowest([{"errors": errors} for errors in state.errors])
