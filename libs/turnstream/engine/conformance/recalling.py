"""Checks that what a seat recalls agrees with what it sees."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnstream.engine.conformance.findings import Case, Check, Finding, contrast
from turnstream.engine.conformance.steps import Subject, replay
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, shown_to


def misremembered(rules: AnyRuleset, case: Case, stride: int) -> Iterator[Finding]:
    """Also tries the later half of the events alone, as at a table that plays on."""
    game, events = Subject.of(rules, case), list[Any]()
    for number, step in enumerate(replay(rules, case)):
        events += step.events
        for seat in () if number % stride else rules.to_move(step.after, game.seats):
            view, seen = rules.view(step.after, seat), shown_to(rules, events, seat)
            for some in filter(None, (seen, seen[len(seen) // 2 :])):
                recalled = rules.recall(view, seat, game.options, some)
                world = rules.sample(recalled, seat, game.options, QuickRng(number))
                if (imagined := rules.view(world, seat)) != view:
                    detail = (
                        f"what seat {seat} recalls changes its view: {contrast(view, imagined)}"
                    )
                    yield Finding(Check.SAMPLE, detail, replace(case, moves=case.moves[:number]))
                    return
