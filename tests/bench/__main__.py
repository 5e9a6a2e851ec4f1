"""Runs Turnstream and boardgame.io under the same loads, and prints the tables of figures."""

import argparse
import json
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import uvloop

from tests.bench import chart, ours, peer, report
from tests.bench.scenarios import NEED_THE_PEER, SCENARIOS, Bench


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each figure")
    parser.add_argument("--seconds", type=float, default=3, help="the length of a run")
    # Not under /tmp, which is often in memory and would make the writes to disk free.
    parser.add_argument("--out", type=Path, default=Path("dist/bench"), help="on a real disk")
    wish = parser.parse_args()
    with_peer = NEED_THE_PEER & set(wish.only)
    if wish.repeats < 1 or not wish.seconds > 0:
        parser.error("--repeats and --seconds must be more than 0")
    if sys.platform != "linux":
        parser.error("the benchmark reads CPU time and memory as Linux gives them")
    if with_peer and not shutil.which("npm"):
        parser.error("boardgame.io needs Node.js 20 or later, with npm")
    if "program" in wish.only and not shutil.which("node"):
        parser.error("the game in JavaScript needs Node.js")
    if "counts" in wish.only and not shutil.which("strace"):
        parser.error("counting system calls needs strace")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    wish.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=wish.out.resolve()) as directory:
        bench = Bench(Path(directory), wish.repeats, wish.seconds)
        ours.install(bench.directory / "plug-in")
        if with_peer:
            peer.install(bench.directory / "peer")
        for name in wish.only:
            uvloop.run(SCENARIOS[name](bench))
            (wish.out / "results.json").write_text(json.dumps(bench.results, indent=1))

    results = dict(bench.results)
    tables = report.markdown(results)
    (wish.out / "results.md").write_text(tables)
    if "small" in wish.only:
        (wish.out / "performance.svg").write_text(chart.svg(results))
    print(f"{tables}The results are in {wish.out}.")


if __name__ == "__main__":
    main()
