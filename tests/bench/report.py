"""The results as Markdown tables. A row whose scenario was not run is left out."""

from contextlib import suppress
from itertools import product
from statistics import median

from tests.bench.meter import MEBIBYTE
from tests.bench.scenarios import IN_MEMORY, LAYOUTS, ON_FILES, OURS, REAL_GAMES, SIZES

SYSTEM_NAMES = {
    OURS: "Turnstream",
    IN_MEMORY: "boardgame.io, memory",
    ON_FILES: "boardgame.io, files",
}
GAME_NAMES = {"dragon": "Dragon", "railways": "Railways", "build": "BUILD!"}
_SERVICES = ("gateway", "worker", "redis", "others")
_SERVICE_NAMES = ("Gateway", "Game's worker", "Redis", "All others")
_COLUMNS = {
    "moves_per_second": "Moves/s",
    "cpu_us": "CPU per move, µs",
    "p50_ms": "p50, ms",
    "p99_ms": "p99, ms",
    "memory_mib": "Memory, MiB",
}


def number(value):
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}"


def spread(values, written=number):
    """The median, with the least and the most."""
    middle, least, most = (written(pick(values)) for pick in (median, min, max))
    return middle if least == most else f"{middle} ({least}–{most})"


def _table(title, headings, rows):
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)]
    return f"### {title}\n\n" + "\n".join(lines) + "\n\n" if rows else ""


def _runs(results, title, heading, labels):
    rows = [
        [
            label,
            *(spread([run[field] for run in results[name]]) for field in _COLUMNS),
            f"{max(run['generator_cpu'] for run in results[name]):.0%}",
        ]
        for name, label in labels.items()
        if name in results
    ]
    return _table(title, [heading, *_COLUMNS.values(), "Generator"], rows)


def _targets():
    """What is compared, the figure, its numerator and denominator, and the bound on the ratio."""
    for store, least in ((IN_MEMORY, 2), (ON_FILES, 10)):
        for size in SIZES[1:]:
            what = f"Moves per CPU-second at {size:,} tables, against {SYSTEM_NAMES[store]}"
            yield what, "cpu_us", f"small {store} {size}", f"small {OURS} {size}", "≥", least
    what = "p99 at half the peer's maximum, against it in memory"
    yield what, "p99_ms", f"paced {OURS}", f"paced {IN_MEMORY}", "≤", 1
    yield "Cost of move 2,000, against move 20", "cpu_us", "long 2000", "long 20", "≤", 1.2
    what = "Cost of a move in the crowd, against 1,000 tables"
    yield what, "cpu_us", f"crowd {OURS}", "crowd baseline", "≤", 1.3
    what = "Memory for the crowd, against the peer in memory"
    yield what, "memory_mib", f"crowd {OURS}", f"crowd {IN_MEMORY}", "≤", 1
    for game in REAL_GAMES:
        for size in SIZES[1:]:
            what = f"Cost of a move of {GAME_NAMES[game]} at {size:,} tables, against Marks"
            yield what, "cpu_us", f"real {game} {size}", f"beside {game} {size}", "≤", 3


def targets(results):
    rows = []
    for what, field, above, below, sign, bound in _targets():
        with suppress(KeyError):
            top, bottom = (median(run[field] for run in results[name]) for name in (above, below))
            ratio = top / bottom
            met = ratio >= bound if sign == "≥" else ratio <= bound
            rows.append([what, f"{ratio:.2f}×", f"{sign} {bound}×", "met" if met else "**missed**"])
    return _table("Targets", ["Measure", "Ratio", "Target", "Outcome"], rows)


def scaling(results):
    """Each run is divided by the least layout's run that followed it."""
    rows = []
    for size, layout in product(SIZES[1:], LAYOUTS):
        name = " ".join(map(str, (size, *layout)))
        if runs := results.get(f"scaling {name}"):
            pairs = list(zip(runs, results[f"least {name}"], strict=True))
            ratios = (
                spread([run[field] / least[field] for run, least in pairs], "{:.2f}".format)
                for field in ("moves_per_second", "cpu_us")
            )
            speed = spread([run["moves_per_second"] for run in runs])
            rows.append([f"{size:,}", *map(str, layout), speed, *ratios])
    headings = ["Tables", "Workers", "Gateways", "Partitions", "Moves/s"]
    return _table("More processes", [*headings, "Speed, ×", "CPU per move, ×"], rows)


def _by_service(results, title, field, labels):
    rows = [
        [label, *(number(median(run[field][one] for run in results[name])) for one in _SERVICES)]
        for name, label in labels.items()
        if name in results
    ]
    return _table(title, ["Game, tables", *_SERVICE_NAMES], rows)


def at_rest(results):
    """What each table adds to a server with none. Less than nothing is noise, and shown as 0."""
    runs, rows = results.get("rest"), []
    if not runs:
        return ""
    for label, field, scale in (
        ("CPU, µs a second", "cpu_us_by_service", 1),
        ("Memory, kB", "memory_mib_by_service", MEBIBYTE / 1000),
    ):
        empty, each = results["rest empty"][0][field], scale / runs[0]["tables"]
        added = (median(run[field][one] for run in runs) - empty[one] for one in _SERVICES)
        rows.append([label, *(number(each * max(some, 0)) for some in added)])
    return _table("A Dragon table at rest", ["", *_SERVICE_NAMES], rows)


def _offline(results):
    kinds = ("simulate", "simulate-all", "audit", "rebuild")
    rows = []
    for game, label in GAME_NAMES.items():
        speeds = [
            [run["moves_per_second"] for run in results.get(f"{k} {game}", ())] for k in kinds
        ]
        if any(speeds):
            rows.append([label, *(spread(some) if some else "" for some in speeds)])
    headings = ["Game", "`simulate`, one core", "`simulate`, every core", "`audit`", "`rebuild`"]
    return _table("Offline, in moves a second", headings, rows)


def markdown(results):
    small = {
        f"small {system} {size}": f"{size:,}, {name}"
        for size in SIZES
        for system, name in SYSTEM_NAMES.items()
    }
    small["plain"] = f"{SIZES[-1]:,}, {SYSTEM_NAMES[IN_MEMORY]}, not tuned"
    paced = {f"paced {system}": name for system, name in SYSTEM_NAMES.items()}
    long = {"long 20": "20", "long 2000": "2,000"}
    crowd = {f"crowd {system}": name for system, name in SYSTEM_NAMES.items()}
    crowd["crowd baseline"] = f"{SYSTEM_NAMES[OURS]}, {SIZES[-1]:,} tables"
    crowded = f"{results.get(f'crowd {OURS}', [{'tables': 0}])[0]['tables']:,}"
    real = {
        f"real {game} {size}": f"{name}, {size:,}"
        for game, name in GAME_NAMES.items()
        for size in SIZES
    }
    marks = {f"small {OURS} {size}": f"Marks, {size:,}" for size in SIZES}
    marks[f"crowd {OURS}"] = f"Marks, {crowded}"
    parts = (
        targets(results),
        _runs(results, "Marks, at full speed", "Tables, server", small),
        _runs(results, "1,000 tables, at half the peer's maximum", "Server", paced),
        _runs(results, "A long game, at 100 tables", "Around move", long),
        _runs(results, f"The crowd: {crowded} tables", "Server", crowd),
        _runs(results, "The real games", "Game, tables", real),
        scaling(results),
        at_rest(results),
        _offline(results),
        _by_service(results, "CPU per move by process, µs", "cpu_us_by_service", marks | real),
        _by_service(results, "Memory by process, MiB", "memory_mib_by_service", marks),
    )
    return "".join(parts)
