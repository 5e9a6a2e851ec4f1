import argparse
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos.faults import schedule
from tests.chaos.stage import SERVICES, labels_of
from tests.chaos.trial import run_trial


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.chaos", description="Play through faults, then check the history."
    )
    parser.add_argument("--faults", type=int, default=2000, help="about one a second (2000)")
    parser.add_argument("--seed", type=int, default=1, help="of the faults and the players (1)")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    directory, began = Path(tempfile.mkdtemp(prefix="turnstream-chaos-")), time.monotonic()
    print(f"Seed {options.seed}. Logs and data are in {directory}, and are kept on a failure.")
    faults = schedule(options.faults, options.seed, labels_of(SERVICES))
    report = run_trial(directory, faults, options.seed, tell=lambda one: print(one, flush=True))
    print(report)
    print(f"{'FAILED' if report.violations else 'Passed'} in {time.monotonic() - began:.0f} s")
    if not report.violations:
        shutil.rmtree(directory)
    return 1 if report.violations else 0


if __name__ == "__main__":
    sys.exit(main())
