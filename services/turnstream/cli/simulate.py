"""`turnstream simulate`: bots play with no server."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

import msgspec
from cyclopts import Parameter
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from turnstream.contracts import limits
from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots import LEVELS
from turnstream.engine.errors import BadInput
from turnstream.engine.game import BrokenRules
from turnstream.engine.options import check_seats, options_schema, resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.simulation import (
    Series,
    Showing,
    Summary,
    Tally,
    balance_report,
    cores,
    play_all,
)

MOST_GAMES = 10_000_000
MOST_JOBS = 256

_SWITCH = {"true": True, "on": True, "yes": True, "1": True}
_SWITCH |= {"false": False, "off": False, "no": False, "0": False}

Flag = Annotated[bool, Parameter(negative=())]


def simulate(
    game: str,
    /,
    *,
    players: int,
    games: int = 100,
    seed: int = 0,
    option: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    bots: str = "random",
    rotate: Flag = False,
    out: Path | None = None,
    report: Path | None = None,
    jobs: int | None = None,
    json: Flag = False,
    no_memory: Flag = False,
) -> int:
    """Let bots play a game with no server, and count who wins.

    Parameters
    ----------
    game
        An installed game, as ID or ID@VERSION.
    players
        The number of seats.
    games
        How many games to play.
    seed
        The same seed gives the same games.
    option
        KEY=VALUE, once for each of the game's options; cards=FILE plays with an edited card set.
    bots
        One level per seat, with commas, or one for all: random, easy, normal or strong.
    rotate
        Move the bots one seat on after each game.
    out
        A directory for the logs, one .jsonl file per game.
    report
        An HTML file for the balance report.
    jobs
        How many cores to use; all by default. The results are the same.
    json
        Print the results as one JSON document.
    no_memory
        The bots know only what their view shows now.
    """
    rules = load_ruleset(game)
    check_seats(rules, players, "--players")
    _check_count("--games", games, MOST_GAMES)
    jobs = cores() if jobs is None else jobs
    _check_count("--jobs", jobs, MOST_JOBS)
    options = resolve_options(rules, given_options(rules, option))
    levels, logged = _levels(bots, players), out is not None
    series = Series(rules, options, levels, games, seed, rotate, logged, memory=not no_memory)
    if out:
        with _writing("--out", out):
            out.mkdir(parents=True, exist_ok=True)
    if report:
        # Check now that the report can be written, rather than after an hour of play.
        with _writing("--report", report):
            _probe(report)
    try:
        summary = _run(series, jobs, out)
    except BrokenRules as error:
        print(f"turnstream: the rules are at fault {error}", file=sys.stderr)
        return 1
    if report:
        with _writing("--report", report):
            report.write_text(balance_report(rules, summary), "utf-8")
    if json:
        print(msgspec.json.encode(summary).decode())
    else:
        _show(rules, summary)
    return 0


def _check_count(flag: str, count: int, most: int) -> None:
    if not 1 <= count <= most:
        raise BadInput(f"{flag} must be 1 to {most:,}, got {count}")


def _levels(text: str, players: int) -> tuple[BotLevel, ...]:
    levels = []
    for word in text.split(","):
        level = word.strip().lower()
        if level not in LEVELS:
            raise BadInput(f"--bots takes the levels {', '.join(LEVELS)}, got {word[:40]!r}")
        levels.append(level)
    if len(levels) not in (1, players):
        raise BadInput(f"--bots needs a level for each of {players} seats, got {len(levels)}")
    return tuple(levels * (players // len(levels)))


def given_options(rules: AnyRuleset, pairs: Sequence[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise BadInput(f"--option takes KEY=VALUE, got {pair[:40]!r}")
        if name in given:
            raise BadInput(f"--option {name[:40]} is given twice")
        if rules.cards and name == "cards":
            given[name] = _card_file(text)
        else:
            given[name] = _value(text, options_schema(rules)["properties"].get(name, {}))
    return given


def _value(text: str, schema: dict[str, Any]) -> Any:
    """Reads an option's value by its schema: `off` is a word to one option, false to another."""
    forms = schema.get("anyOf", [schema])
    for form in forms:
        for word in form.get("enum", ()):
            if str(word).lower() == text.lower():
                return word
    types = [form.get("type") for form in forms]
    if "boolean" in types and text.lower() in _SWITCH:
        return _SWITCH[text.lower()]
    if "null" in types and text.lower() in ("none", "null"):
        return None
    if "string" in types:
        return text
    if "array" in types and not text.startswith("["):
        items = forms[types.index("array")].get("items") or {}
        return [_value(item.strip(), items) for item in text.split(",") if item.strip()]
    try:
        return msgspec.json.decode(text)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return text


def _card_file(name: str) -> bytes:
    try:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(limits.CARD_SET_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read the card file {name!r}: {error.strerror}") from None
    if len(data) > limits.CARD_SET_BYTES:
        raise BadInput(f"the card file {name!r} is over {limits.CARD_SET_BYTES // 1024} KiB")
    return data


@contextmanager
def _writing(flag: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{flag}: cannot write {path}: {error.strerror}") from None


def _probe(path: Path) -> None:
    """Raises `OSError` unless the file can be written. Leaves it as it is."""
    existed = os.path.lexists(path)
    if not os.path.lexists(path.parent):
        path.parent.mkdir(parents=True)
    path.open("a").close()
    if not existed:
        path.unlink()


def _run(series: Series, jobs: int, out: Path | None) -> Summary:
    tally, began = Tally(series), perf_counter()
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # The bar has no refresh thread, since a forked worker could inherit a lock that it held.
    bar = Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    )
    with bar, closing(play_all(series, jobs)) as games:
        task, drawn = bar.add_task("Playing", total=series.games), began
        for game in games:
            tally.add(game)
            if out and game.log:
                with _writing("--out", path := out / f"{game.name}.jsonl"):
                    path.write_bytes(game.log)
            bar.advance(task)
            if perf_counter() - drawn > 0.1:
                bar.refresh()
                drawn = perf_counter()
    return tally.summary(perf_counter() - began)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _win_rates(summary: Summary) -> Table:
    columns = (Column(heading, justify="right") for heading in Showing.HEADINGS)
    table = Table("", *columns, box=None, pad_edge=False)
    for rows in summary.groupings().values():
        for label, one in rows.items():
            table.add_row(label, *one.cells())
    return table


def _show(rules: AnyRuleset, summary: Summary) -> None:
    print(
        f"{rules.name}, {_count(summary.players, 'player')}: {_count(summary.games, 'game')},"
        f" {_count(summary.moves, 'move')}"
        f" in {summary.seconds:.1f} s ({summary.moves / summary.seconds:,.0f} moves/s)\n"
    )
    if summary.score_only:
        print(f"Mean score: {summary.by_seat[0].mean_score:,.1f}")
    else:
        Console().print(_win_rates(summary))
    if summary.kind.cooperative:
        print(f"\nWon together: {summary.wins[0]:,} of {_count(summary.games, 'game')}")
    if summary.kind.lowest_wins:
        print("\nThe lowest score is the best.")
    if summary.shared_games:
        print(f"\nShared wins, counted for each winner: {summary.shared_games:,}")
    for level, milliseconds in summary.cpu_ms_per_decision.items():
        print(f"{level} thinks for {milliseconds:,.0f} ms of CPU per decision")
