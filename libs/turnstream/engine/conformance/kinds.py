"""Checks that a game ends as its kind says: together, in teams, or with the lowest score ahead."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import Kind
from turnstream.engine.conformance.findings import Case, Check, Fault, Finding, brief
from turnstream.engine.conformance.steps import Subject
from turnstream.engine.kinds import kind_of
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.shapes import to_plain

Ending = Sequence[Standing]

ENOUGH_ENDINGS = 8
"""With fewer games than this, a pattern in their endings could well be chance."""
SHORTEST_SHUFFLE = 5


def ending_faults(game: Subject, ending: Ending) -> Iterator[Fault]:
    for detail in _misfits(kind_of(game.rules, game.seats, game.options), ending):
        yield Fault(Check.STANDINGS, f"{detail}: {brief(list(ending), 400)}")


def _misfits(kind: Kind, ending: Ending) -> Iterator[str]:
    outcomes = {one.won for one in ending}
    if kind.cooperative and outcomes not in ({True}, {False}) and len(ending) > 1:
        yield "all seats of a co-operative game need the same `won`, as `rank_together` gives it"
    if not kind.cooperative and len(ending) > 1 and outcomes != {None}:
        yield "`won` is for solo games, and for those that set `cooperative = True`"
    if all(one.rank != 1 for one in ending) and (kind.cooperative or kind.teams):
        yield "some seat must rank first, even where the game is lost"
    for side in kind.sides(len(ending)):
        if len({(one.rank, one.score) for one in ending if one.seat in side}) > 1:
            yield f"the seats {side} play together, and so need the same rank and score"
    if any(one.team not in (None, kind.team_of(one.seat)) for one in ending):
        yield f"a standing names another team than `teams`, which gives {kind.teams}"


def direction_faults(rules: AnyRuleset, endings: Sequence[Ending]) -> Iterator[Finding]:
    """A game may rank by more than the score, so only a direction that never holds is wrong."""
    if rules.lowest_wins and _directions(endings) == {"higher"}:
        detail = "`lowest_wins` is set, but the higher score ranks ahead: use `rank_lowest`"
        yield Finding(Check.STANDINGS, detail)


def _directions(endings: Sequence[Ending]) -> set[str]:
    return {
        "higher" if ahead.score > behind.score else "lower"
        for ending in endings
        for ahead, behind in permutations(ending, 2)
        if ahead.rank < behind.rank and ahead.score != behind.score
    }


def undeclared_kinds(rules: AnyRuleset, endings: Sequence[Ending]) -> Iterator[Finding]:
    """Warns of endings that look like those of a kind which the game does not declare."""
    shared = [ending for ending in endings if len(ending) > 1]
    if len(shared) < ENOUGH_ENDINGS:
        return
    if not rules.lowest_wins and _directions(shared) == {"lower"}:
        detail = "the lower score always wins: set `lowest_wins = True`, or bots play to lose"
        yield Finding(Check.STANDINGS, detail)
    is_level = all(len({(one.rank, one.score) for one in ending}) == 1 for ending in shared)
    if not rules.cooperative and is_level and len({ending[0].score for ending in shared}) > 1:
        detail = (
            "all seats always end level, which counts as a win for each: if they play together,"
            " set `cooperative = True` and use `rank_together`"
        )
        yield Finding(Check.STANDINGS, detail)


class _Watched(Rng):
    """Notices a shuffle, by the falling bounds of its draws."""

    def __init__(self, real: Rng) -> None:
        self.draws, self._real = real.draws, real
        self._last = self._run = self.largest_shuffle = 0

    def below(self, bound: int) -> int:
        self._run = self._run + 1 if bound == self._last - 1 else 1
        self._last, self.draws = bound, self.draws + 1
        self.largest_shuffle = max(self.largest_shuffle, self._run + 1)
        return self._real.below(bound)


def open_shuffles(rules: AnyRuleset, case: Case) -> Iterator[Finding]:
    """Warns if a spectator sees the whole state after a shuffle of more than the seats."""
    game = Subject.of(rules, case)
    state, rng = rules.initial(game.seats, game.options), _Watched(game.rng(0))
    for number, (seat, move) in enumerate(((None, None), *case.moves)):
        step = game.step(state, seat, move, rng)
        if isinstance(step, Refusal):
            return
        state = step.after
        if rng.largest_shuffle >= max(SHORTEST_SHUFFLE, game.seats + 1):
            if to_plain(rules.view(state, None)) == to_plain(state):
                detail = (
                    f"{step} shuffles, but the game hides nothing, so everyone can read the order:"
                    " unless it all lies face up, write `view`, `redact` and `sample`"
                )
                shown = Case(case.seats, case.options, case.seed, case.moves[:number])
                yield Finding(Check.LEAK, detail, shown)
            return
