"""The checks that apply to every game, hidden cards or not."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import msgspec

from turnstream.contracts.results import Standing
from turnstream.engine.blanks import SAFE_INTEGER as SAFE_INTEGER
from turnstream.engine.conformance.findings import Check, Fault, brief, contrast
from turnstream.engine.conformance.steps import Step, Subject, who
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import Refusal
from turnstream.engine.shapes import from_plain, shapes, to_plain

LEGAL_MOVES_TRIED = 6


def turn_faults(game: Subject, state: Any) -> Iterator[Fault]:
    rules = game.rules
    lists = [list(rules.legal(state, seat)) for seat in range(game.seats)]
    able = tuple(seat for seat, moves in enumerate(lists) if moves or rules.blanks(state, seat))
    if (named := tuple(rules.to_move(state, game.seats))) != able:
        yield Fault(Check.TO_MOVE, f"to_move gives {named!r}; the seats with a legal move: {able}")
    for seat in able:
        if (again := list(rules.legal(state, seat))) != lists[seat]:
            detail = f"legal gave two answers for one state: {contrast(lists[seat], again)}"
            yield Fault(Check.RANDOMNESS, detail)


def legal_faults(
    game: Subject, state: Any, seat: int, strays: Sequence[Any], rng: Rng
) -> Iterator[Fault]:
    """Checks that `decide` accepts what `legal` lists, and nothing else."""
    legal = game.rules.legal(state, seat)
    for move in rng.shuffled(legal)[:LEGAL_MOVES_TRIED]:
        if isinstance(answer := game.step(state, seat, move, QuickRng(0)), Refusal):
            yield refused(seat, move, answer)
    for move in strays:
        if not isinstance(game.step(state, seat, move, QuickRng(0)), Refusal):
            yield Fault(Check.LEGAL, f"decide accepts {move!r} by seat {seat}, which legal omits")


def refused(seat: int, move: Any, refusal: Refusal) -> Fault:
    return Fault(Check.LEGAL, f"legal lists {move!r} for seat {seat}, but decide gives {refusal!r}")


def bot_faults(game: Subject, state: Any, seat: int, rng: Rng) -> Iterator[Fault]:
    """Checks that the hooks for bots and standing orders give only legal moves."""
    rules = game.rules
    legal, has_blanks = rules.legal(state, seat), bool(rules.blanks(state, seat))
    offered = [("playout_move", rules.playout_move(state, seat, rng))]
    if not (candidates := rules.candidates(state, seat)) and not has_blanks:
        yield Fault(Check.BOTS, f"candidates gives no move for seat {seat}")
    offered += [("candidates", move) for move in rng.shuffled(candidates)[:LEGAL_MOVES_TRIED]]
    for order in rules.standing_orders:
        if (move := rules.ordered_move(state, seat, order)) is not None:
            offered.append(("ordered_move", move))
    for method, move in offered:
        if move in legal:
            continue
        if not has_blanks or isinstance(game.step(state, seat, move, QuickRng(0)), Refusal):
            yield Fault(Check.BOTS, f"{method} gives {move!r}, which seat {seat} may not play")
    if (scores := rules.evaluate(state)) is not None and len(scores) != game.seats:
        yield Fault(Check.BOTS, f"evaluate gives {len(scores)} scores for {game.seats} seats")


def own_bot_faults(game: Subject, state: Any, seat: int) -> Iterator[Fault]:
    """Checks the game's own bot. It may think for long, so this is asked once in a run."""
    rules = game.rules
    if (shares := rules.win_chances(state, QuickRng(0))) and len(shares) != game.seats:
        yield Fault(Check.BOTS, f"win_chances gives {len(shares)} shares for {game.seats} seats")
    move, again = (rules.bot_move(state, seat, "normal", QuickRng(0)) for _ in range(2))
    if move != again:
        yield Fault(Check.RANDOMNESS, "bot_move gave two answers for one state and rng")
    if move is not None and isinstance(game.step(state, seat, move, QuickRng(0)), Refusal):
        yield Fault(Check.BOTS, f"bot_move gives {move!r}, which seat {seat} may not play")


def repeat_faults(game: Subject, step: Step) -> Iterator[Fault]:
    """Checks that repeating a step gives the same events, and folding them the same state."""
    again = game.step(step.before, step.seat, step.move, game.rng(step.draws.start))
    events = again if isinstance(again, Refusal) else again.events
    if events != step.events:
        yield Fault(
            Check.RANDOMNESS,
            f"{step} gave other events the second time, from the same state and rng:"
            f" {contrast(step.events, events)}",
        )
    folded = reduce(game.rules.evolve, step.events, step.before)
    if folded != step.after:
        yield Fault(
            Check.REPLAY,
            f"folding the events of {step} does not give the state that was played on:"
            f" {contrast(folded, step.after)}",
        )


def logged_faults(game: Subject, step: Step) -> Iterator[Fault]:
    """Checks that the move and its events come back from the log as they went in."""
    types = shapes(game.rules)
    logged = [("Event", event, types.events) for event in step.events]
    if step.seat is not None:
        logged.append(("Move", step.move, types.moves))
    for union, value, members in logged:
        if type(value) not in members.values():
            yield Fault(Check.ENCODING, f"{brief(repr(value))} is not in the game's {union} type")
        elif problem := _lost(value, type(value)) or _unloggable(value):
            yield Fault(Check.ENCODING, f"{brief(repr(value))} {problem}")


def shown_faults(game: Subject, step: Step, observer: int | None) -> Iterator[Fault]:
    """Checks that the state, the views and the redacted events can be stored and sent."""
    rules, state = game.rules, step.after
    types = shapes(rules)
    view = rules.view(state, observer)
    if (again := rules.view(state, observer)) != view:
        detail = f"view gave two answers for one state: {contrast(view, again)}"
        yield Fault(Check.RANDOMNESS, detail)
    for name, value, shape in (
        ("the state", state, types.state),
        (f"the view of {who(observer)}", view, types.view),
        ("the open view", rules.open_view(state), types.view),
    ):
        if problem := _lost(value, shape):
            yield Fault(Check.ENCODING, f"{name} {problem}")
    for event in step.events:
        shown = rules.redact(event, observer)
        if shown is not None and shown is not event:
            plain = to_plain(shown)
            if not isinstance(plain, dict) or not isinstance(plain.get("type"), str):
                detail = f"redact gives {brief(repr(shown))}, which is not a struct with tag=True"
                yield Fault(Check.ENCODING, detail)


def standings_faults(seats: int, standings: Sequence[Standing]) -> Iterator[Fault]:
    if problem := _lost(tuple(standings), tuple[Standing, ...]) or _unloggable(standings):
        yield Fault(Check.STANDINGS, f"the result {problem}")
        return
    if sorted(one.seat for one in standings) != list(range(seats)):
        yield Fault(Check.STANDINGS, f"the result must list each seat once: {brief(standings)}")
    for one in standings:
        if sum(one.sources.values()) != one.score:
            yield Fault(Check.STANDINGS, f"the sources do not add up to the score in {one!r}")
        if not 1 <= one.rank <= seats:
            yield Fault(Check.STANDINGS, f"a rank must be from 1 to {seats}: {one!r}")


def _lost(value: Any, shape: Any) -> str | None:
    try:
        back = from_plain(msgspec.json.decode(msgspec.json.encode(to_plain(value))), shape)
    except (TypeError, ValueError, msgspec.MsgspecError) as error:
        return f"does not survive encoding: {error}"
    return None if back == value else f"does not survive encoding: {contrast(value, back)}"


def _unloggable(value: Any) -> str | None:
    """Describes the first part of a value that canonical JSON, and so a log, cannot hold."""
    parts: Any = ()
    if isinstance(value, float):
        return f"holds the float {value}: a log holds whole numbers only"
    if isinstance(value, int) and abs(value) > SAFE_INTEGER:
        return f"holds {value}, which is beyond JSON's safe integers"
    if isinstance(value, set | frozenset):
        return "holds a set, whose order can differ between runs: use a sorted tuple"
    if isinstance(value, msgspec.Struct):
        parts = msgspec.structs.astuple(value)
    elif isinstance(value, dict):
        parts = value.values()
    elif isinstance(value, list | tuple):
        parts = value
    return next(filter(None, map(_unloggable, parts)), None)
