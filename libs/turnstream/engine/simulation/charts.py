"""Charts as inline SVG. They take their colours from the page, and escape every label."""

from collections.abc import Mapping, Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

WIDTH = 440
LEFT, RIGHT = 130, 380
"""The x positions between which bars are drawn. Labels go to the left, figures to the right."""

LABEL_CHARS = 21
MOST_BINS = 24


class Rate(NamedTuple):
    label: str
    rate: float
    interval: tuple[float, float]


def rates(title: str, rows: Sequence[Rate], fair: float) -> str:
    """A bar for each rate with its interval, against a line at the fair share."""
    top = min(1.0, ceil(max(fair, *(row.interval[1] for row in rows)) * 5) / 5)
    bottom = 30 * len(rows) + 4

    def x(rate: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * rate / top, 1)

    marks = []
    for tenth in range(0, round(top * 10) + 1, 1 if top < 0.5 else 2):
        at = x(tenth / 10)
        marks.append(f'<path class="grid" d="M{at} 0V{bottom}"/>')
        marks.append(_text(at, bottom + 15, f"{tenth / 10:.0%}", "middle muted"))
    for place, (label, rate, (low, high)) in enumerate(rows):
        y = 30 * place + 17
        marks += [
            _label(y + 4, label),
            _bar(LEFT, y - 9, x(rate) - LEFT, 18, 0, f"{rate:.1%} ({low:.1%} to {high:.1%})"),
            f'<path class="interval" d="M{x(low)} {y - 5}v10m0-5H{x(high)}m0-5v10"/>',
            _text(WIDTH, y + 4, f"{rate:.1%}", "end"),
        ]
    marks.append(f'<path class="fair" d="M{x(fair)} 0V{bottom}"/>')
    return _svg(title, bottom + 20, marks)


def bars(title: str, series: Mapping[str, Mapping[str, float]]) -> str:
    """For each label, one bar of every series, in the order of the legend. Values may be < 0."""
    values = [value for one in series.values() for value in one.values()]
    low, high = min([0, *values]), max([0, *values])
    labels = sorted(
        {label for one in series.values() for label in one},
        key=lambda label: (-sum(one.get(label, 0) for one in series.values()), label),
    )

    def x(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value - low) / (high - low or 1), 1)

    marks, y = [], 4
    for label in labels:
        marks.append(_label(y + 7 * len(series) + 3, label))
        for shade, (name, one) in enumerate(series.items()):
            value = one.get(label, 0)
            start, end = sorted((x(0), x(value)))
            marks.append(_bar(start, y, end - start, 12, shade, f"{label}, {name}: {value:g}"))
            marks.append(_text(end + 5, y + 10, figure(value), "muted"))
            y += 14
        y += 8
    marks.append(f'<path class="grid" d="M{x(0)} 0V{y}"/>')
    keys = "".join(
        f'<li><i class="shade{shade}"></i>{escape(name)}</li>' for shade, name in enumerate(series)
    )
    return f'<ul class="legend">{keys}</ul>{_svg(title, y, marks)}'


def histogram(title: str, counts: Mapping[int, int], unit: str) -> str:
    """How many games had each whole value."""
    size = _round_step((max(counts) - min(counts) + 1) / MOST_BINS)
    first = min(counts) // size
    bins = [0] * (max(counts) // size - first + 1)
    for value, count in counts.items():
        bins[value // size - first] += count
    left, bottom = 44, 130
    width, step = (WIDTH - left - 12) / len(bins), _round_step(max(bins) / 4)
    scale = (bottom - 10) / max(bins)
    marks = []
    for count in range(0, max(bins) + 1, step):
        y = round(bottom - count * scale, 1)
        marks.append(f'<path class="grid" d="M{left} {y}H{WIDTH}"/>')
        marks.append(_text(left - 6, y + 4, f"{count:,}", "end muted"))
    for place, count in enumerate(bins):
        start, x, height = (first + place) * size, left + place * width, count * scale
        span = f"{start}" if size == 1 else f"{start} to {start + size - 1}"
        tip = f"{span} {unit}: {count:,} games"
        marks.append(_bar(x + 1, bottom - height, width - 2, height, 0, tip))
        if place % ceil(len(bins) / 8) == 0:
            at = x + width / 2 if size == 1 else x
            marks.append(_text(at, bottom + 15, f"{start:,}", "middle muted"))
    marks.append(_text((left + WIDTH) / 2, bottom + 32, unit, "middle muted"))
    return _svg(title, bottom + 38, marks)


def figure(value: float) -> str:
    """Formats a number with about three significant digits."""
    digits = 0 if abs(value) >= 100 or not value else 1 if abs(value) >= 1 else 2
    return f"{value:,.{digits}f}"


def _round_step(at_least: float) -> int:
    power = 10 ** floor(log10(max(1, at_least)))
    return next(int(power * factor) for factor in (1, 2, 5, 10) if power * factor >= at_least)


def _svg(title: str, height: float, marks: Sequence[str]) -> str:
    box = f'viewBox="0 0 {WIDTH} {height}"'
    return f'<svg {box} role="img" aria-label="{escape(title)}">{"".join(marks)}</svg>'


def _bar(x: float, y: float, width: float, height: float, shade: int, tip: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect class="shade{shade}" {place} rx="2"><title>{escape(tip)}</title></rect>'


def _label(y: float, label: str) -> str:
    short = label if len(label) <= LABEL_CHARS else label[: LABEL_CHARS - 1] + "…"
    return _text(LEFT - 8, y, short, "end")


def _text(x: float, y: float, text: str, classes: str) -> str:
    return f'<text class="{classes}" x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>'
