"""Hidden information: changing what a seat cannot see must not change what it is sent.

A game says three times what is hidden: `view` leaves it out, `redact` blanks it, and `sample`
deals it anew. The kit cannot know which is right, so it holds each against the other two, by
comparing the real game with one that differs in a hidden thing, a draw or another seat's choice.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import zip_longest
from typing import Any, NamedTuple

from turnstream.engine.conformance.findings import Check, Fault, brief, contrast, differences
from turnstream.engine.conformance.steps import Step, Subject, who
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, Ruleset, some_moves

SAMPLES = 8
DRAWS_CHANGED = 3
DRAWS_CHANGED_IN_DEAL = 12


def hides_something(rules: AnyRuleset) -> bool:
    methods = ("view", "redact", "sample")
    return any(getattr(type(rules), name) is not getattr(Ruleset, name) for name in methods)


class _OneDrawChanged(Rng):
    def __init__(self, real: Rng, changed: int, other: Rng) -> None:
        self.draws = real.draws
        self._real, self._changed, self._other = real, changed, other

    def below(self, bound: int) -> int:
        value = self._real.below(bound)
        self.draws += 1
        return self._other.below(bound) if self.draws - 1 == self._changed else value


class _Seen(NamedTuple):
    """One step, with all that an observer is sent about it."""

    step: Step
    events: list[Any]
    """The step's events after `redact`, with None for each one that is hidden altogether."""
    position: dict[str, Any]
    """The view, the seats to move and the legal moves after the step."""


def _differing_events(real: _Seen, other: _Seen) -> list[slice]:
    """Where the observer's events differ. These are slices, since one list may be shorter."""
    pairs = enumerate(zip_longest(real.events, other.events, fillvalue=...))
    return [slice(at, at + 1) for at, (one, another) in pairs if one != another]


def _contrast_events(real: _Seen, other: _Seen, place: slice) -> str:
    return f"{brief(real.events[place])} against {brief(other.events[place])}"


def _hidden_events_can_be_counted(real: _Seen, other: _Seen) -> bool:
    """Whether the two steps differ in nothing but the placeholders of hidden events."""
    if real.events == other.events or real.position != other.position:
        return False
    shown, other_shown = ([e for e in seen.events if e is not None] for seen in (real, other))
    return shown == other_shown


class Observer:
    """A seat, or a spectator, who tries to tell two games apart."""

    def __init__(self, game: Subject, seat: int | None, rng: Rng) -> None:
        self.game, self.rules, self.seat, self.rng = game, game.rules, seat, rng

    def position_faults(self, state: Any, strays: Sequence[Any]) -> Iterator[Fault]:
        """Checks that a sample has the real view, legal moves, seats to move and refusals."""
        view, seed = self.rules.view(state, self.seat), self.rng.below(2**32)
        twin, again = (self._sample(view, seed) for _ in range(2))
        if twin != again:
            detail = f"sample gave two answers for one view and rng: {contrast(twin, again)}"
            yield Fault(Check.RANDOMNESS, detail)
            return
        real, imagined = self._position(state), self._position(twin)
        if real == imagined:
            yield from self._refusal_faults(state, twin, strays)
            return
        part = next(name for name in real if real[name] != imagined[name])
        seen = f"its {part}: {contrast(real[part], imagined[part])}"
        # If all samples agree with each other, the difference does not come from what they deal at
        # random. Then `sample` is wrong, and nothing has leaked.
        samples = (self._sample(view, seed + n) for n in range(1, 4 * SAMPLES))
        if all(self._position(sample)[part] == imagined[part] for sample in samples):
            yield Fault(
                Check.SAMPLE, f"{who(self.seat)} can tell a sample from the truth by {seen}"
            )
        else:
            yield self._leak(f"what `sample` deals anew shows in {seen}")

    def step_faults(self, step: Step) -> Iterator[Fault]:
        """Checks that the step's events and the view after it hide the same things."""
        if self.rules.result(step.after) is not None:
            return  # Nothing has to stay hidden once the game is over.
        for other, only_secrets_differ in self._variations(step):
            if isinstance(other, Refusal) or self.rules.result(other.after) is not None:
                continue
            if detail := self._find_leak(self._seen(step), self._seen(other), only_secrets_differ):
                yield self._leak(f"on {step}, {detail}")

    def _variations(self, step: Step) -> Iterator[tuple[Step | Refusal, bool]]:
        """Plays the step again with another draw, another seat's other move, or other secrets.

        The flag is true if only the hidden state was changed, and the real step drew nothing.
        """
        game, rules, rng = self.game, self.rules, self.rng
        state, seat, move, start = step.before, step.seat, step.move, step.draws.start
        changes = DRAWS_CHANGED_IN_DEAL if seat is None else DRAWS_CHANGED
        for draw in rng.shuffled(step.draws)[:changes]:
            yield game.step(state, seat, move, _OneDrawChanged(game.rng(start), draw, rng)), False
        if seat is None:
            return
        if seat != self.seat and (
            others := [m for m in some_moves(rules, state, seat, rng) if m != move]
        ):
            alike = [other for other in others if type(other) is type(move)]
            for other in [rng.choice(moves) for moves in (alike, others) if moves]:
                yield game.step(state, seat, other, game.rng(start)), False
        view = rules.view(state, self.seat)
        twins = (self._sample(view, rng.below(2**32)) for _ in range(SAMPLES))
        twin = next((twin for twin in twins if game.allows(twin, seat, move)), None)
        if twin is not None and self._position(twin) == self._position(state):
            yield game.step(twin, seat, move, game.rng(start)), not step.draws

    def _find_leak(self, real: _Seen, other: _Seen, only_secrets_differ: bool) -> str | None:
        """Describes the first leak by which the observer can tell the two steps apart."""
        if self._view_shows_what_events_hide(real, other, only_secrets_differ):
            return (
                f"the events hide what is then sent ({contrast(real.position, other.position)}):"
                " hide it there too, or show it in an event"
            )
        if _hidden_events_can_be_counted(real, other):
            counts = f"{len(real.events)} against {len(other.events)}"
            return f"the hidden events can be counted: {counts}"
        if place := self._event_showing_what_view_hides(real, other):
            events = _contrast_events(real, other, place)
            return f"an event shows what the view hides ({events}): redact it"
        if only_secrets_differ and self._events_depend_on_secrets(real, other):
            events = _contrast_events(real, other, _differing_events(real, other)[0])
            return (
                f"the events depend on something hidden ({events}):"
                " hide it, or let `reveals` say that it is shown"
            )
        return None

    def _view_shows_what_events_hide(
        self, real: _Seen, other: _Seen, only_secrets_differ: bool
    ) -> bool:
        """Whether events that look the same lead to positions that look different."""
        if real.events != other.events:
            return False
        rules = self.rules
        revealing = [e for e in real.step.events + other.step.events if rules.reveals(e)]
        # An event that `reveals` may leave it to the view to show what was hidden before. But
        # a draw or a choice that the event itself blanks out must not be in the view.
        if not only_secrets_differ:
            revealing = [e for e in revealing if rules.redact(e, self.seat) == e]
        return real.position != other.position and not revealing

    def _event_showing_what_view_hides(self, real: _Seen, other: _Seen) -> slice | None:
        """Finds an event that tells the observer a secret which the view goes on hiding."""
        if real.position != other.position:
            return None
        places = _differing_events(real, other)
        if len(real.events) != len(other.events):
            places = places[:1]  # After the first difference, the two lists no longer line up.
        for place in places:
            if self._stays_hidden(real.step, place.start, other.step.events[place]):
                return place
        return None

    def _events_depend_on_secrets(self, real: _Seen, other: _Seen) -> bool:
        """Whether the events differ, though no draw and no event that `reveals` explains it."""
        if real.events == other.events or other.step.draws:
            return False
        # If the positions look the same, only the first event that differs can be the excuse.
        same_position = real.position == other.position
        place = _differing_events(real, other)[0] if same_position else slice(None)
        return not any(map(self.rules.reveals, real.step.events[place] + other.step.events[place]))

    def _stays_hidden(self, step: Step, at: int, instead: list[Any]) -> bool:
        """Whether replacing one event leaves the view alone, but changes the hidden state for good.

        The hidden state is whatever differs between samples. This test tells a real secret from a
        card that is shown and then leaves the game.
        """
        rules, events = self.rules, step.events
        real = swapped = reduce(rules.evolve, events[:at], step.before)
        try:
            real = reduce(rules.evolve, events[at : at + 1], real)
            swapped = reduce(rules.evolve, instead, swapped)
            if rules.view(real, self.seat) != rules.view(swapped, self.seat):
                return False
            swapped = reduce(rules.evolve, events[at + 1 :], swapped)
        except Exception:
            return False  # The other game's event does not fit into this one, which proves nothing.
        view = rules.view(step.after, self.seat)
        first, *samples = (self._sample(view, seed) for seed in range(SAMPLES))
        dealt_anew = {path for sample in samples for path, *_ in differences(first, sample)}
        return any(
            path[: len(hidden)] == hidden[: len(path)]
            for path, *_ in differences(step.after, swapped)
            for hidden in dealt_anew
        )

    def _refusal_faults(self, state: Any, twin: Any, strays: Sequence[Any]) -> Iterator[Fault]:
        for move in strays:
            real, imagined = (
                self.game.step(one, self.seat, move, QuickRng(0)) for one in (state, twin)
            )
            if isinstance(real, Refusal) != isinstance(imagined, Refusal):
                yield self._leak(f"whether {move!r} is refused depends on something hidden")
            elif isinstance(real, Refusal) and real != imagined:
                yield self._leak(
                    f"the refusal of {move!r} depends on something hidden:"
                    f" {contrast(real, imagined)}"
                )

    def _sample(self, view: Any, seed: int) -> Any:
        return self.rules.sample(view, self.seat, self.game.options, QuickRng(seed))

    def _position(self, state: Any) -> dict[str, Any]:
        rules, seat = self.rules, self.seat
        return {
            "view": rules.view(state, seat),
            "seats to move": tuple(rules.to_move(state, self.game.seats)),
            "legal moves": [] if seat is None else list(rules.legal(state, seat)),
            "blanks": [] if seat is None else list(rules.blanks(state, seat)),
        }

    def _seen(self, step: Step) -> _Seen:
        events = [self.rules.redact(event, self.seat) for event in step.events]
        return _Seen(step, events, self._position(step.after))

    def _leak(self, detail: str) -> Fault:
        return Fault(Check.LEAK, f"to {who(self.seat)}: {detail}")
