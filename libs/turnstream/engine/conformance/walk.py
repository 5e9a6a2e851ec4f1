"""Plays one game and checks it on the way."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnstream.contracts import limits
from turnstream.engine.blanks import blanks_of, fits, too_many_moves
from turnstream.engine.conformance import blanks, soundness
from turnstream.engine.conformance.findings import Case, Check, Fault, Finding
from turnstream.engine.conformance.guard import guarded
from turnstream.engine.conformance.kinds import Ending, ending_faults
from turnstream.engine.conformance.leaks import Observer, hides_something
from turnstream.engine.conformance.steps import Step, Subject, describe
from turnstream.engine.conformance.strays import stray_moves
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, some_moves

STRAYS = 12
RARE = 12
"""A step with a kind of event that was probed fewer times than this is always probed."""


class Walker:
    """Plays games of one ruleset. Every `stride`th step gets the costly checks."""

    def __init__(self, rules: AnyRuleset, max_moves: int, seconds: float, stride: int) -> None:
        self.rules, self.max_moves, self.seconds, self.stride = rules, max_moves, seconds, stride
        self.endings: list[Ending] = []
        self.most_listed = 0
        self._has_asked_own_bot = False
        self._moves_seen: list[Any] = []
        self._probed: Counter[type] = Counter()

    def walk(self, case: Case, up_to: int | None = None) -> tuple[Case, list[Finding]]:
        """The game as it was played, and the first finding of each check.

        It plays those of the case's moves that are legal, or random moves if the case has none.
        """
        game = Subject.of(self.rules, case)
        moves: list[tuple[int, Any]] = []
        found: dict[Check, Finding] = {}
        steps = self._steps(game, case, moves)
        while up_to is None or len(moves) <= up_to:
            faults: list[Fault] = []
            step = None
            with guarded(faults, self.seconds):
                outcome = next(steps, None)
                if isinstance(outcome, Fault):
                    faults.append(outcome)
                else:
                    step = outcome
            if step:
                faults += self._inspect(game, step, len(moves))
            for check, detail in faults:
                if check not in found:
                    found[check] = Finding(check, detail, replace(case, moves=tuple(moves)))
            # Once the rules have mutated a state or looped, later findings would mean nothing.
            cannot_go_on = not step or Check.MUTATION in found or Check.LOOPS in found
            if cannot_go_on or len(moves) == up_to:
                break
        return replace(case, moves=tuple(moves)), list(found.values())

    def _steps(
        self, game: Subject, case: Case, moves: list[tuple[int, Any]]
    ) -> Iterator[Step | Fault]:
        rules, rng, chooser = self.rules, game.rng(0), QuickRng(case.seed)
        script = iter(case.moves)
        state = rules.initial(game.seats, game.options)
        seat: int | None = None
        move = None
        while True:
            before = repr(state) if len(moves) % self.stride == 0 else None
            step = game.step(state, seat, move, rng)
            if before is not None and repr(state) != before:
                yield _mutation(f"decide or evolve, on {describe(seat, move)},")
            if isinstance(step, Refusal):
                is_listed = move in rules.legal(state, seat or 0)
                yield (soundness.refused if is_listed else blanks.refused)(seat or 0, move, step)
                return
            state = step.after
            # Nothing else can be examined while a seat's moves are unusable.
            if unusable := self._unusable_moves(game, state):
                yield unusable[0]
            yield step
            if rules.result(state) is not None:
                return
            to_move = rules.to_move(state, game.seats)
            legal = {one: some_moves(rules, state, one, chooser) for one in to_move}
            if not legal:
                yield Fault(Check.STUCK, "the game is not over, but no seat is to move")
            for one in legal:
                if not legal[one]:
                    yield Fault(Check.STUCK, f"seat {one} is to move, but has no legal move")
            if len(moves) >= self.max_moves:
                yield Fault(Check.ENDLESS, f"the game is not over after {len(moves):,} moves")
            if not case.moves:
                seat = chooser.choice(list(legal))
                move = chooser.choice(legal[seat])
            elif choice := _next_legal(script, game, state):
                seat, move = choice
            else:
                return
            moves.append((seat, move))
            if len(self._moves_seen) < 1000:
                self._moves_seen.append(move)

    def _unusable_moves(self, game: Subject, state: Any) -> list[Fault]:
        rules, faults = self.rules, list[Fault]()
        for seat in () if rules.result(state) is not None else rules.to_move(state, game.seats):
            listed = len(rules.legal(state, seat))
            self.most_listed = max(self.most_listed, listed)
            if listed > limits.LEGAL_MOVES:
                return [Fault(Check.BLANKS, too_many_moves(listed))]
            faults += blanks.unusable_blanks(game, state, seat)
        return faults

    def _inspect(self, game: Subject, step: Step, number: int) -> list[Fault]:
        faults: list[Fault] = []
        standings = None
        with guarded(faults, self.seconds):
            if (standings := self.rules.result(step.after)) is not None:
                faults += soundness.standings_faults(game.seats, standings)
                if not faults:
                    faults += ending_faults(game, standings)
                    self.endings.append(standings)
        kinds = set(map(type, step.events))
        rare = any(self._probed[kind] < RARE for kind in kinds)
        on_stride, over = number % self.stride == 0, standings is not None
        if not (on_stride or over or rare):
            return faults
        self._probed.update(kinds)
        rng = QuickRng(f"{game.seed} {number}")
        before, global_rng = repr((step.before, step.after, game.options)), random.getstate()
        for probe in self._probes(game, step, over, rng):
            with guarded(faults, self.seconds):
                faults += probe
            if faults and faults[-1].check in (Check.LOOPS, Check.RANDOMNESS):
                break  # Comparing two games means nothing if one game differs from itself.
        if repr((step.before, step.after, game.options)) != before:
            return [_mutation("a method")]
        if random.getstate() != global_rng:
            faults.append(Fault(Check.RANDOMNESS, "the game draws from `random`: use `rng`"))
        return faults

    def _probes(self, game: Subject, step: Step, over: bool, rng: Rng) -> Iterator[Iterator[Fault]]:
        yield soundness.repeat_faults(game, step)
        yield soundness.logged_faults(game, step)
        # A spectator is always included. It sees the least, so two games most often look alike to
        # it, and that is when leaks can be found.
        watchers = game.observers if step.seat is None else [rng.below(game.seats), None]
        yield soundness.shown_faults(game, step, rng.choice(watchers))
        if not over:
            yield soundness.turn_faults(game, step.after)
            yield self._choice_faults(game, step.after, rng)
        if not over and hides_something(self.rules):
            for watcher in watchers:
                observer = Observer(game, watcher, rng)
                yield observer.position_faults(step.after, ())
                yield observer.step_faults(step)

    def _choice_faults(self, game: Subject, state: Any, rng: Rng) -> Iterator[Fault]:
        rules = self.rules
        offered = {
            one: some_moves(rules, state, one, rng) for one in rules.to_move(state, game.seats)
        }
        if not (seats := [one for one in offered if offered[one]]):
            return
        seat = rng.choice(seats)
        strays = stray_moves(rules, offered[seat], self._moves_seen, rng, STRAYS)
        own = blanks_of(rules, state, seat)
        outside = [move for move in strays if not any(fits(blank, move) for blank in own)]
        yield from soundness.bot_faults(game, state, seat, rng)
        yield from soundness.legal_faults(game, state, seat, outside, rng)
        yield from blanks.blank_faults(game, state, seat, rng)
        if not self._has_asked_own_bot:
            self._has_asked_own_bot = True
            yield from soundness.own_bot_faults(game, state, seat)
        if hides_something(rules):
            tried = [*strays, *blanks.typed_moves(game, own, offered[seat])]
            yield from Observer(game, seat, rng).position_faults(state, tried)


def _next_legal(
    script: Iterator[tuple[int, Any]], game: Subject, state: Any
) -> tuple[int, Any] | None:
    """Takes the script's next legal move, and skips those that shrinking has made illegal."""
    to_move = game.rules.to_move(state, game.seats)
    return next((one for one in script if one[0] in to_move and game.allows(state, *one)), None)


def _mutation(culprit: str) -> Fault:
    return Fault(Check.MUTATION, f"{culprit} changes the state that it is given: return a new one")
