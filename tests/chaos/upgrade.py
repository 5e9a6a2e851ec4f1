"""Upgrades a system from release 0.1.0 while games go on, by the steps of docs/operations.md.

It takes that release from the repository's history, and installs it with its own libraries.
"""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.chaos.checker import Violation, check_lists, check_play
from tests.chaos.trial import Report
from tests.chaos.workload import Workload
from tests.support.fleet import GAMES
from tests.support.proxy import Proxy
from tests.support.servers import Server
from tests.support.system import TURNSTREAM, System
from tests.support.waiting import eventually, free_port
from turnstream.contracts.services import GATEWAY, PLATFORM

FIRST_RELEASE = "ec2bff8"
_FIRST_WORKERS = ("sessions", "projections", "scoring", "notifications", "bots", *GAMES)
_WORKERS = (*(name for name in PLATFORM if name != GATEWAY), *GAMES)
_MOVES_PER_STEP = 400


def install_first_release(directory):
    """Returns its `turnstream` program."""
    command, root = ["git", "archive", FIRST_RELEASE], Path(__file__).parents[2]
    packed = subprocess.run(command, capture_output=True, check=True, cwd=root)
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as tar:
        tar.extractall(directory, filter="data")
    subprocess.run(["make", "install", f"PYTHON={sys.executable}"], check=True, cwd=directory)
    return directory / ".venv/bin/turnstream"


def start(system, program, name, *flags):
    return system.start("service", name, *flags, program=program)


def start_gateways(system, program):
    """Returns two gateways by their ports, once they are ready."""
    ports = (free_port(), free_port())
    gateways = {port: start(system, program, GATEWAY, "--port", port) for port in ports}
    for port in ports:
        system.wait_until_ready(f"http://127.0.0.1:{port}", "/readyz")
    return gateways


def stop(processes):
    for process in processes:
        process.popen.terminate()
    assert {process.popen.wait(30) for process in processes} == {0}


def upgrade_under_load(directory, tell=print):
    first = install_first_release(directory / "first")
    with ExitStack() as stack:
        redis = stack.enter_context(Server(directory / "redis"))
        system = stack.enter_context(System(directory, redis=redis.url, archive_after=2))
        old_workers = [start(system, first, name) for name in _FIRST_WORKERS]
        old_gateways = start_gateways(system, first)
        balancers = [stack.enter_context(Proxy(port)) for port in old_gateways]
        urls = [f"http://127.0.0.1:{balancer.port}" for balancer in balancers]
        system.url = urls[0]
        for game in GAMES:
            system.wait_for_game(game)
        assert "members_only" not in system.client().get("/host"), "the old gateway is not old"
        workload = stack.enter_context(Workload(urls, rulesets=GAMES * 4, pause=0.02))

        def play_on(step):
            workload.wait_for_play(_MOVES_PER_STEP)
            history = workload.history
            tell(f"{step}: {len(history.games)} games, {len(workload.acknowledged())} moves")

        play_on("Release 0.1.0")
        new_workers = [start(system, TURNSTREAM, name) for name in _WORKERS]
        for worker in new_workers:
            eventually(lambda one=worker: "this worker waits" in one.output.read_text(), 90)
        play_on("New workers wait beside it")
        for balancer, port in zip(balancers, start_gateways(system, TURNSTREAM), strict=True):
            balancer.target = port
        play_on("New and old gateways")
        stop(list(old_gateways.values()))
        play_on("New gateways, old workers")
        stop(old_workers)
        play_on("New workers")
        history = workload.finish()
        tied = games_with_an_old_tie(history, system)
        violations = check_play(history, system) + check_lists(history, system, rated_anew=tied)
        return Report([], history, violations + list(check_system(system)))


def games_with_an_old_tie(history, system):
    """Release 0.1.0 treated ties differently, so a rebuild rates these anew (docs/ratings.md)."""

    def is_an_old_tie(table):
        ranks = [one["rank"] for one in table["result"]["standings"]]
        return table["ruleset_version"] == 1 and len(set(ranks)) < len(ranks)

    with system.client() as spectator:
        tables = [spectator.get(f"/tables/{game.table_id}") for game in history.games if game.rated]
    return {table["ruleset"] for table in tables if is_an_old_tie(table)}


def check_system(system):
    for line in system.output().splitlines():
        if '"level": "error"' in line or "Traceback" in line:
            yield Violation("services", line)
    if (status := system.run("status")).returncode:
        yield Violation("services", status.stdout + status.stderr)


def main():
    directory, began = Path(tempfile.mkdtemp(prefix="turnstream-upgrade-")), time.monotonic()
    print(f"Logs and data are in {directory}, and are kept on a failure.")
    report = upgrade_under_load(directory)
    print(report)
    print(f"{'FAILED' if report.violations else 'Passed'} in {time.monotonic() - began:.0f} s")
    if not report.violations:
        shutil.rmtree(directory)
    return 1 if report.violations else 0


if __name__ == "__main__":
    sys.exit(main())
