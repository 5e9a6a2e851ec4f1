"""The chart of docs/performance.md: moves per CPU-second, by server and number of tables."""

from statistics import median

from tests.bench.report import SYSTEM_NAMES
from tests.bench.scenarios import OURS, SIZES

TITLE = "Moves per second of server CPU (more is better)"
_WIDTH, _LEFT, _LONGEST, _TOP, _ROW, _GAP = 720, 190, 450, 64, 24, 36
_INK, _FAINT, _OURS, _PEER = "#1f2933", "#52606d", "#0b7285", "#b8c0c8"


def _text(x, y, words, more=""):
    return f'<text x="{x:.0f}" y="{y}" {more}>{words}</text>'


def _bar(y, system, speeds, scale):
    middle, least, most = (scale * pick(speeds) for pick in (median, min, max))
    colour = _OURS if system == OURS else _PEER
    return [
        _text(_LEFT - 10, y + 13, SYSTEM_NAMES[system], 'text-anchor="end"'),
        f'<rect x="{_LEFT}" y="{y}" width="{middle:.1f}" height="18" fill="{colour}"/>',
        f'<path d="M{_LEFT + least:.1f} {y + 9}H{_LEFT + most:.1f}" stroke="{_INK}"/>',
        _text(_LEFT + most + 8, y + 13, f"{median(speeds):,.0f}"),
    ]


def svg(results):
    speeds = {
        (size, system): [1e6 / run["cpu_us"] for run in results[f"small {system} {size}"]]
        for size in SIZES
        for system in SYSTEM_NAMES
    }
    scale = _LONGEST / max(map(max, speeds.values()))
    note = "Bars are medians; lines span the runs. Turnstream's CPU includes Redis."
    marks = [
        _text(20, 28, TITLE, 'font-size="16" font-weight="600"'),
        _text(20, 48, note, f'fill="{_FAINT}"'),
    ]
    y = _TOP
    for size in SIZES:
        y += _GAP
        heading = f"{size:,} table{'s' * (size > 1)}"
        marks.append(_text(20, y - 10, heading, 'font-weight="600"'))
        for system in SYSTEM_NAMES:
            marks += _bar(y, system, speeds[size, system], scale)
            y += _ROW
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {y + 16}" width="{_WIDTH}"'
        f' role="img" font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">'
    )
    ground = '<rect width="100%" height="100%" rx="8" fill="#fff"/>'
    return "\n".join([opening, f"<title>{TITLE}</title>", ground, *marks, "</svg>\n"])
