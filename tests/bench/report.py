"""The results as Markdown tables. A row whose scenario was not run is left out.

Each table has the shape that it has in docs/performance.md. The targets are only printed here.
"""

from contextlib import suppress
from itertools import product
from statistics import median

from tests.bench import pairing
from tests.bench.meter import MEBIBYTE
from tests.bench.neighbours import CROWDS, WAITS
from tests.bench.plain_calls import AS_SHIPPED, PLAIN_CALLS
from tests.bench.scenarios import IN_MEMORY, LAYOUTS, ON_FILES, OURS, REAL_GAMES, SIZES

SYSTEM_NAMES = {
    OURS: "Turnstream",
    IN_MEMORY: "boardgame.io in memory",
    ON_FILES: "boardgame.io on files",
}
GAME_NAMES = {"dragon": "Dragon", "railways": "Railways", "build": "BUILD!"}
_LOADS = {
    "1,000 tables at full speed": ("small {} 1000", 2.5),
    "100 tables at full speed": ("small {} 100", 2),
    "1,000 tables at a moderate load": ("paced {}", 1),
    "One table": ("small {} 1", 0.4),
}
"""The name of each load's runs, and its target against the peer in memory."""
_SERVICES = ("gateway", "worker", "redis", "others")
_SERVICE_NAMES = ("Gateway", "Game's worker", "Redis", "All others")
_COLUMNS = {
    "moves_per_second": "Moves per second",
    "cpu_us": "CPU per move, µs",
    "p50_ms": "p50 latency, ms",
    "p99_ms": "p99 latency, ms",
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


def _runs(results, title, headings, labels):
    """`labels` gives each scenario's first cells, which `headings` name."""
    rows = [
        [
            *label,
            *(spread([run[field] for run in results[name]]) for field in _COLUMNS),
            f"{max(run['generator_cpu'] for run in results[name]):.0%}",
        ]
        for name, label in labels.items()
        if name in results
    ]
    return _table(title, [*headings, *_COLUMNS.values(), "Load generator's CPU"], rows)


def _ratio(results, field, above, below):
    top, bottom = (median(run[field] for run in results[name]) for name in (above, below))
    return top / bottom


def against_the_peer(results):
    def cell(runs, store):
        with suppress(KeyError):
            return f"{_ratio(results, 'cpu_us', runs.format(store), runs.format(OURS)):.2f}"
        return ""

    rows = [
        [load, *(cell(runs, store) for store in (IN_MEMORY, ON_FILES))]
        for load, (runs, _) in _LOADS.items()
        if runs.format(OURS) in results
    ]
    headings = ["Load", *(f"Against {SYSTEM_NAMES[store]}" for store in (IN_MEMORY, ON_FILES))]
    return _table("Our moves in the CPU time of one move of boardgame.io", headings, rows)


def against_marks(results):
    rows = []
    for game, label in GAME_NAMES.items():
        with suppress(KeyError):
            ratios = [
                _ratio(results, "cpu_us", f"real {game} {size}", f"beside {game} {size}")
                for size in SIZES[1:]
            ]
            rows.append([label, *(f"{ratio:.2f}" for ratio in ratios)])
    headings = ["Game", *(f"At {size:,} tables" for size in SIZES[1:])]
    return _table("CPU per move, as a multiple of that of Marks", headings, rows)


def as_a_program(results):
    rows = []
    for size in SIZES:
        ours, python = f"program {size}", f"beside program {size}"
        if runs := results.get(ours):
            costs = (spread([run["cpu_us"] for run in results[name]]) for name in (python, ours))
            own = median(run["cpu_us_by_service"]["program"] for run in runs)
            ratio = _ratio(results, "cpu_us", ours, python)
            rows.append([f"{size:,}", *costs, number(own), f"{ratio:.2f}"])
    headings = ["Tables", "Python, µs", "JavaScript, µs", "Of which in Node.js, µs", "Ratio"]
    return _table("CPU per move of Marks as a program", headings, rows)


def _targets():
    """What is compared, the figure, its numerator and denominator, and the bound on the ratio."""
    for load, (runs, least) in _LOADS.items():
        what = f"{load}: moves per CPU-second, against {SYSTEM_NAMES[IN_MEMORY]}"
        yield what, "cpu_us", runs.format(IN_MEMORY), runs.format(OURS), "≥", least
    for size in SIZES[1:]:
        what = f"Moves per CPU-second at {size:,} tables, against {SYSTEM_NAMES[ON_FILES]}"
        yield what, "cpu_us", f"small {ON_FILES} {size}", f"small {OURS} {size}", "≥", 10
    what = "Memory with one table, against the peer in memory"
    yield what, "memory_mib", f"small {OURS} 1", f"small {IN_MEMORY} 1", "≤", 1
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
    for size in SIZES:
        what = f"Cost of a move of Marks as a program at {size:,} tables, against Python"
        yield what, "cpu_us", f"program {size}", f"beside program {size}", "≤", 3


def targets(results):
    rows = []
    for what, field, above, below, sign, bound in _targets():
        with suppress(KeyError):
            ratio = _ratio(results, field, above, below)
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
    headings = ["Tables", "Workers", "Gateways", "Partitions", "Moves per second"]
    return _table("More processes", [*headings, "Relative speed", "Relative CPU per move"], rows)


def _by_service(results, title, field, labels):
    rows = [
        [*label, *(number(median(run[field][one] for run in results[name])) for one in _SERVICES)]
        for name, label in labels.items()
        if name in results
    ]
    return _table(title, ["Game", "Tables", *_SERVICE_NAMES], rows)


def at_rest(results):
    """What each table adds to a server with none. Less than nothing is noise, and shown as 0."""
    runs = results.get("rest")
    if not runs:
        return ""

    def added(field, service):
        with_tables = median(run[field][service] for run in runs)
        return max(with_tables - results["rest empty"][0][field][service], 0) / runs[0]["tables"]

    rows = [
        [
            name,
            number(added("cpu_us_by_service", service)),
            number(added("memory_mib_by_service", service) * MEBIBYTE / 1000),
        ]
        for service, name in zip(_SERVICES, _SERVICE_NAMES, strict=True)
    ]
    return _table("An idle table of Dragon", ["Process", "CPU, µs per second", "Memory, kB"], rows)


def _offline(results):
    kinds = ("simulate", "simulate-all", "audit", "rebuild")
    rows = []
    for game, label in GAME_NAMES.items():
        speeds = [
            [run["moves_per_second"] for run in results.get(f"{k} {game}", ())] for k in kinds
        ]
        if any(speeds):
            rows.append([label, *(spread(some) if some else "" for some in speeds)])
    headings = ["Game", "`simulate` on one core", "`simulate` on every core"]
    return _table("Offline, in moves per second", [*headings, "`audit`", "`rebuild`"], rows)


def shortcuts(results):
    """Each run with a plain call is divided by the run as shipped of the same round."""

    def added(name, size):
        runs, shipped = (results[f"plain call {one} {size}"] for one in (name, AS_SHIPPED))
        ratios = (run["cpu_us"] / one["cpu_us"] for run, one in zip(runs, shipped, strict=True))
        return f"{median(ratios) - 1:+.0%}"

    rows = []
    for name in PLAIN_CALLS:
        with suppress(KeyError):
            rows.append([name, *(added(name, size) for size in SIZES)])
    headings = ["Plain call", *(f"Tables: {size:,}" for size in SIZES)]
    return _table("CPU that a plain library call adds to a move", headings, rows)


def _hundredths(value):
    return f"{value:.2f}"


def beside_a_crowd(results):
    columns = {
        "spectators": ("Spectators", "{:,.0f}".format),
        "join_seconds": ("All have the table after, s", _hundredths),
        "update_seconds": ("A move reaches all in, s", _hundredths),
        "errors": ("Their errors", "{:,.0f}".format),
        "errors_elsewhere": ("Errors elsewhere", "{:,.0f}".format),
        "p50_ms": ("Median move elsewhere, ms", number),
        "longest_ms": ("Longest move elsewhere, ms", number),
    }
    rows = [
        [name.title(), *(spread([run[f] for run in runs], how) for f, (_, how) in columns.items())]
        for name in CROWDS
        if (runs := results.get(f"spectators {name}"))
    ]
    return _table("A crowd at one table", ["Crowd", *(one for one, _ in columns.values())], rows)


def beside_a_heavy_user(results):
    columns = list(product(("median", "longest"), ("alone", "beside")))

    def cell(name, field, when):
        return spread([run[field] for run in results[f"heavy {name} {when}"]], _hundredths)

    rows = [
        [label, *(cell(name, *column) for column in columns)]
        for name, label in WAITS.items()
        if f"heavy {name} beside" in results
    ]
    headings = ["Wait for", *(f"{field.title()} {when}, s" for field, when in columns)]
    return _table("Beside a heavy user", headings, rows)


def a_lone_move(results):
    labels = {"wake_ups": "Wake-ups", "system_calls": "System calls", "syncs": "Syncs to disk"}
    rows = [
        [label, *(number(run[field].get(one, 0)) for one in _SERVICES)]
        for run in results.get("counts", ())
        for field, label in labels.items()
    ]
    trips = [f"{run['round_trips']:.1f} round trips" for run in results.get("counts", ())]
    return _table(f"A lone move, with {''.join(trips)}", ["Per move", *_SERVICE_NAMES], rows)


def on_a_phone(results):
    def table(title, scenario, columns):
        rows = [
            [label, *(spread([run[field] for run in runs]) for field in columns)]
            for game, label in GAME_NAMES.items()
            if (runs := results.get(f"{scenario} {game}"))
        ]
        return _table(title, ["Game", *columns.values()], rows)

    sizes = {"plain": "Plain, bytes", "compressed": "Compressed, bytes", "cpu_us": "CPU for it, µs"}
    loading = {"seconds": "Seconds", "requests": "Requests", "kilobytes": "kB"}
    return table("A move's update", "updates", sizes) + table("A first board", "phone", loading)


def markdown(results):
    small = {
        f"small {system} {size}": (f"{size:,}", name)
        for size in SIZES
        for system, name in SYSTEM_NAMES.items()
    }
    small["plain"] = (f"{SIZES[-1]:,}", f"{SYSTEM_NAMES[IN_MEMORY]}, not tuned")
    paced = {f"paced {system}": (name,) for system, name in SYSTEM_NAMES.items()}
    long = {"long 20": ("20",), "long 2000": ("2,000",)}
    crowded = f"{results.get(f'crowd {OURS}', [{'tables': 0}])[0]['tables']:,}"
    crowd = {f"crowd {system}": (crowded, name) for system, name in SYSTEM_NAMES.items()}
    crowd["crowd baseline"] = (f"{SIZES[-1]:,}", SYSTEM_NAMES[OURS])
    real = {
        f"real {game} {size}": (name, f"{size:,}")
        for game, name in GAME_NAMES.items()
        for size in SIZES
    }
    marks = {f"small {OURS} {size}": ("Marks", f"{size:,}") for size in SIZES}
    marks[f"crowd {OURS}"] = ("Marks", crowded)
    parts = (
        against_the_peer(results),
        _runs(results, "Marks at full speed", ["Tables", "Server"], small),
        _runs(results, "Marks at a moderate load", ["Server"], paced),
        _runs(results, "Marks in a long game", ["Around move"], long),
        _runs(results, "Marks with many tables", ["Tables", "Server"], crowd),
        _runs(results, "The real games", ["Game", "Tables"], real),
        against_marks(results),
        as_a_program(results),
        _offline(results),
        at_rest(results),
        scaling(results),
        on_a_phone(results),
        a_lone_move(results),
        beside_a_crowd(results),
        beside_a_heavy_user(results),
        pairing.markdown(results),
        _by_service(results, "CPU per move by process, µs", "cpu_us_by_service", marks | real),
        _by_service(results, "Memory by process, MiB", "memory_mib_by_service", marks),
        shortcuts(results),
        targets(results),
    )
    return "".join(parts)
