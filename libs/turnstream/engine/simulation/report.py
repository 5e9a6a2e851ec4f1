"""The balance report: one HTML file that needs nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

import msgspec

from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import shapes
from turnstream.engine.simulation import charts
from turnstream.engine.simulation.tally import Showing, Summary
from turnstream.engine.texts import load_texts

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}: balance report</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{name}: balance report</h1>
<dl>{facts}</dl>
<p>A whisker is a 95% interval, and the dashed line an even share of the wins.
A shared win counts for each winner.</p>
<div class="cards">{sections}</div>
</main>
</body>
</html>
"""


def balance_report(rules: AnyRuleset, summary: Summary) -> str:
    groupings = {} if summary.score_only else summary.groupings()
    sections = [
        *(_win_rates(title, rows, summary) for title, rows in groupings.items()),
        _length(summary),
        _sources(rules, summary),
        _move_kinds(rules, summary),
    ]
    return _PAGE.format(
        name=escape(rules.name),
        style=Path(__file__).with_suffix(".css").read_text("utf-8"),
        facts="".join(
            f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>"
            for name, value in _facts(rules, summary).items()
        ),
        sections="\n".join(sections),
    )


def _facts(rules: AnyRuleset, summary: Summary) -> dict[str, str]:
    facts = {
        "Game": f"{summary.game}@{summary.version}",
        "Games": f"{summary.games:,}",
        "Bots": ", ".join(summary.bots) + (" (rotated)" if summary.rotate else ""),
        "Seed": str(summary.seed),
        "Shared wins": f"{summary.shared_games:,}",
    }
    if summary.kind.cooperative:
        facts["Won together"] = f"{summary.wins[0]:,}"
    if summary.score_only:
        facts["Mean score"] = f"{summary.by_seat[0].mean_score:,.1f}"
    if summary.kind.lowest_wins:
        facts["Best score"] = "the lowest"
    if rules.cards:
        shipped = "stand-in" if rules.cards.stand_in else "shipped"
        facts["Cards"] = "custom" if summary.custom_cards else shipped
    if summary.options:
        facts["Options"] = ", ".join(
            f"{name}={value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
            for name, value in summary.options.items()
        )
    return facts


def _win_rates(grouping: str, rows: Mapping[str, Showing], summary: Summary) -> str:
    title = f"Win rate by {grouping}"
    fair = sum(summary.wins) / (summary.games * summary.players)
    apart = [
        f"{label} is {'ahead' if one.rate > fair else 'behind'}"
        for label, one in rows.items()
        if not one.interval[0] <= round(fair, 4) <= one.interval[1]
    ]
    verdict = f"Clear of an even share: {', '.join(apart)}." if apart else "No clear difference."
    if grouping != "bot" and len(summary.by_bot) > 1 and not summary.rotate:
        verdict += " The bots differ and kept their seats: use --rotate to judge the game itself."
    chart = charts.rates(
        title, [charts.Rate(label, one.rate, one.interval) for label, one in rows.items()], fair
    )
    table = _table(("", *Showing.HEADINGS), ((label, *one.cells()) for label, one in rows.items()))
    return _section(title, verdict, chart + table)


def _length(summary: Summary) -> str:
    title, lengths = "Game length", summary.lengths
    mean = summary.moves / summary.games
    note = f"{min(lengths):,} to {max(lengths):,} moves; {mean:,.1f} on average."
    return _section(title, note, charts.histogram(title, lengths, "moves"))


def _compared(summary: Summary) -> dict[str, Showing]:
    """The groups to compare: each bot level, and the winners, whose habits show what pays."""
    return {f"{level} bots": one for level, one in summary.by_bot.items()} | {
        "winners": summary.winners
    }


def _sources(rules: AnyRuleset, summary: Summary) -> str:
    texts = load_texts(rules).get("en", {})
    series = {
        name: {texts.get(f"source.{source}", source): mean for source, mean in one.sources.items()}
        for name, one in _compared(summary).items()
    }
    return _comparison("Score sources", "Mean points per seat and game.", series)


def _move_kinds(rules: AnyRuleset, summary: Summary) -> str:
    series = {
        name: {kind: one.move_kinds.get(kind, 0.0) for kind in shapes(rules).moves}
        for name, one in _compared(summary).items()
    }
    return _comparison("Kinds of move", "Mean uses per seat and game.", series)


def _comparison(title: str, note: str, series: Mapping[str, Mapping[str, float]]) -> str:
    labels = dict.fromkeys(label for one in series.values() for label in one)
    rows = (
        (label, *(charts.figure(one.get(label, 0)) for one in series.values())) for label in labels
    )
    unseen = [label for label in labels if not any(one.get(label) for one in series.values())]
    if unseen:
        note += f" At zero, and not drawn: {', '.join(unseen)}."
    drawn = {
        name: {label: value for label, value in one.items() if label not in unseen}
        for name, one in series.items()
    }
    return _section(title, note, charts.bars(title, drawn) + _table(("", *series), rows))


def _section(title: str, note: str, markup: str) -> str:
    return f"<section><h2>{escape(title)}</h2><p>{escape(note)}</p>{markup}</section>"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{escape(one)}</th>" if one else "<td></td>" for one in headings)
    body = "".join(
        f"<tr><th>{escape(label)}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for label, *cells in rows
    )
    return f"<details><summary>Figures</summary><table><tr>{head}</tr>{body}</table></details>"
