"""Checks the moves that a player fills in: their declaration, `propose`, and what may be typed."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from turnstream.contracts.views import Blank
from turnstream.engine.blanks import BOUNDS, SAFE_INTEGER, Schema, blanks_of, declared_fields, fits
from turnstream.engine.conformance.findings import Check, Fault
from turnstream.engine.conformance.soundness import logged_faults
from turnstream.engine.conformance.steps import Subject
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import Refusal
from turnstream.engine.shapes import read_move, shapes, to_plain

PROPOSALS_TRIED = 6
_ODD_TEXTS = ("", " ", "?", "0", "<b>", "Éß’ 字🎲", "x" * 1000)


def unusable_blanks(game: Subject, state: Any, seat: int) -> Iterator[Fault]:
    """Checks that the page could draw each blank, and that a bot could fill one in."""
    moves, blanks = shapes(game.rules).moves, game.rules.blanks(state, seat)
    if blanks and not game.rules.propose(state, seat, QuickRng(0)):
        yield _fault(f"seat {seat} has a blank, but `propose` gives no move: bots need one")
    for blank in blanks:
        if not blank.fields and blank.type not in moves:
            yield _fault(f"{blank!r} names no move; the types are {', '.join(moves)}")
            continue
        fields = blank.fields or declared_fields(moves[blank.type])
        named = blank.ranges.keys() if blank.fields else {*blank.given, *blank.ranges}
        for name in sorted(named - fields.keys()):
            yield _fault(f"{blank.type} has no field {name!r}, which its blank names")
        for name, schema in fields.items():
            has_input = "enum" in schema or schema.get("type") in ("boolean", *BOUNDS)
            if name not in blank.given and not has_input:
                yield _fault(
                    f"{blank.type}.{name} cannot be typed in: make it a whole number, a text, a"
                    " boolean or an enum, or settle it in `given`"
                )


def blank_faults(game: Subject, state: Any, seat: int, rng: Rng) -> Iterator[Fault]:
    """Checks the proposals, and that `decide` copes with whatever a player could type."""
    rules, seed = game.rules, rng.below(2**32)
    if not (blanks := blanks_of(rules, state, seat)):
        return
    # A bot proposes from a sample, and then plays the move in the real game.
    world = rules.sample(rules.view(state, seat), seat, game.options, QuickRng(seed))
    proposed, again = (list(rules.propose(world, seat, QuickRng(seed))) for _ in range(2))
    if proposed != again:
        yield Fault(Check.RANDOMNESS, "propose gave two answers for one state and rng")
    for move in proposed[:PROPOSALS_TRIED]:
        if not is_offered(game, state, seat, move):
            yield _fault(f"propose gives {move!r}, which fits no blank of seat {seat}")
        elif isinstance(answer := game.step(state, seat, move, QuickRng(0)), Refusal):
            yield refused(seat, move, answer)
    for move in typed_moves(game, blanks, proposed):
        if isinstance(step := game.step(state, seat, move, QuickRng(0)), Refusal):
            continue
        if is_offered(game, state, seat, move):
            yield from logged_faults(game, step)
        else:
            yield _fault(f"decide accepts {move!r} by seat {seat}, which is outside its blanks")


def refused(seat: int, move: Any, refusal: Refusal) -> Fault:
    return _fault(f"propose gives {move!r} for seat {seat}, but decide gives {refusal!r}")


def is_offered(game: Subject, state: Any, seat: int, move: Any) -> bool:
    """Whether the move is listed, or fits a blank."""
    rules = game.rules
    return move in rules.legal(state, seat) or any(
        fits(blank, move) for blank in blanks_of(rules, state, seat)
    )


def typed_moves(game: Subject, blanks: Sequence[Blank], proposed: Sequence[Any]) -> Iterator[Any]:
    """For each blank, a proposal with one field at or past its bounds, or holding an odd text."""
    for blank in blanks:
        for base in [to_plain(move) for move in proposed if fits(blank, move)][:1]:
            for name, schema in blank.fields.items():
                for value in _edges(schema):
                    try:
                        yield read_move(game.rules, {**base, name: value})
                    except msgspec.ValidationError:
                        continue  # The platform turns such a move away before the game sees it.


def _edges(schema: Schema) -> list[Any]:
    edges: list[Any] = [None] if schema.get("nullable") else []
    if "enum" in schema or schema.get("type") not in BOUNDS:
        return [*edges, *schema.get("enum", (False, True))]
    bounds = [schema[name] for name in BOUNDS[schema["type"]] if name in schema]
    sizes = [bound + step for bound in bounds for step in (-1, 0, 1)]
    if schema["type"] == "string":
        return [*edges, *_ODD_TEXTS, *("a" * size for size in sizes if size <= 1000)]
    numbers = (0, -1, SAFE_INTEGER, -SAFE_INTEGER, *sizes)
    return [*edges, *(number for number in numbers if abs(number) <= SAFE_INTEGER)]


def _fault(detail: str) -> Fault:
    return Fault(Check.BLANKS, detail)
