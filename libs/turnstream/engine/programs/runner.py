"""Runs a Python `Ruleset` as a program: `python -m ...runner MODULE:NAME VERSION`."""

import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, Union

import msgspec

from turnstream.engine.cards import CardFault
from turnstream.engine.programs.ahead import OF_EVENTS
from turnstream.engine.programs.answers import Unplayable
from turnstream.engine.programs.calls import Asked, encode
from turnstream.engine.programs.describe import describe
from turnstream.engine.programs.manifest import MANIFEST, read_manifest
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, advance
from turnstream.engine.shapes import from_plain, read_move, shapes

T = TypeVar("T")

_WITH_RNG = ("setup", "sample", "redeal", "propose", "playout_move", "bot_move", "win_chances")
_MUST_AGREE = ("functions", "options", "moves", "events", "min_seats", "max_seats")


class _Lines:
    def __init__(self, asked: BinaryIO, answers: BinaryIO) -> None:
        self._asked, self._answers = asked, answers
        self._decode = msgspec.json.Decoder(Asked).decode

    def read(self) -> Asked:
        return self._decode(self._asked.readline() or sys.exit())

    def write(self, answer: bytes) -> None:
        self._answers.write(answer + b"\n")
        self._answers.flush()


class _HostsRng(Rng):
    """The host repeats a call once it has drawn, so this waits for that and goes straight on."""

    def __init__(self, lines: _Lines, drawn: Sequence[int]) -> None:
        self.draws = 0
        self._lines, self._drawn = lines, drawn

    def _reserve(self, bounds: Sequence[int]) -> None:
        if missing := bounds[len(self._drawn) - self.draws :]:
            self._lines.write(encode({"draw": list(missing)}))
            self._drawn = self._lines.read().drawn

    def below(self, bound: int) -> int:
        self._reserve([bound])
        self.draws += 1
        return self._drawn[self.draws - 1]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pile = list(items)
        self._reserve(range(len(pile), 1, -1))
        return super().shuffled(pile)


class _Answerer:
    def __init__(self, rules: AnyRuleset) -> None:
        self._rules = rules
        types = shapes(rules)
        event: Any = Union[*types.events.values()]
        self._state = types.state
        self._leading: dict[str, tuple[Any, ...]] = {
            **dict.fromkeys(("initial", "setup", "teams"), (Any, types.options)),
            **dict.fromkeys(OF_EVENTS, (event,)),
            "evolve": (types.state, event),
            "sample": (types.view, Any, types.options),
            "order_lapses": (Any, event),
        }
        """The types of each function's first arguments. Any other function begins with a state."""

    def answer(self, asked: Asked, rng: Rng) -> dict[str, Any]:
        rules, call = self._rules, asked.call
        if call == "check_cards" and rules.cards:
            cards = tuple(from_plain(card, rules.cards.card) for card in asked.args[0])
            faults = rules.cards.check(cards)
            return {"value": [Unplayable.of(f) if isinstance(f, CardFault) else f for f in faults]}
        leading = self._leading.get(call, (self._state,))
        args = [*map(from_plain, asked.args, leading), *asked.args[len(leading) :]]
        if call == "decide":
            value = self._decide(args[0], args[1], args[2], rng)
        else:
            value = getattr(rules, call)(*args, *[rng] * (call in _WITH_RNG))
        if not asked.then or isinstance(value, Refusal):
            return {"value": value}
        state = advance(rules, rules.initial(*args) if call == "setup" else args[0], value)
        return {"value": value, "state": state, "then": [*self._then(asked, state, value)]}

    def _decide(self, state: Any, seat: int, plain: dict[str, Any], rng: Rng) -> Any:
        try:
            move = read_move(self._rules, plain)
        except msgspec.ValidationError as error:
            return Refusal("move", f"the move is malformed: {error}")
        # A ruleset may draw and then refuse, and a program may not. A trial finds the refusal.
        outcome = self._rules.decide(state, seat, move, trial := QuickRng(0))
        if isinstance(outcome, Refusal) or not trial.draws:
            return outcome
        return self._rules.decide(state, seat, move, rng)

    def _then(self, asked: Asked, state: Any, events: Sequence[Any]) -> Iterator[Any]:
        for name, *rest in asked.then:
            function = getattr(self._rules, name)
            if name in OF_EVENTS:
                yield [function(event, *rest) for event in events]
            else:
                yield function(state, *rest)


def _load(target: str, version: int) -> AnyRuleset:
    """Exits if the manifest is out of date: one that lacks `view` would show every hand."""
    newest = pkgutil.resolve_name(target)
    declared = {one.version: one for one in read_manifest(Path())}[version]
    for rules in (newest, *newest.earlier):
        if rules.version == version:
            actual = describe(rules, target)
            if all(getattr(actual, key) == getattr(declared, key) for key in _MUST_AGREE):
                return rules  # type: ignore[no-any-return]
    sys.exit(f"{MANIFEST} no longer describes {target}: write it anew")


def main(target: str, version: str) -> None:
    lines = _Lines(sys.stdin.buffer, sys.stdout.buffer)
    sys.stdout = sys.stderr  # A game's `print` must not be taken for an answer.
    answerer = _Answerer(_load(target, int(version)))
    while True:
        asked = lines.read()
        try:
            answer = encode(answerer.answer(asked, _HostsRng(lines, asked.drawn)))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{place.name} ({Path(place.filename).name}:{place.lineno})"
            answer = encode({"error": f"{error!r} in {where}"})
        lines.write(answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
