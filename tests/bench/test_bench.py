"""The benchmark's harness and `turnstream load` count truly. Nothing here is timed."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from tests.bench import chart, meter, ours, report
from tests.bench.scenarios import SIZES
from tests.fixtures.programs import no_sandbox  # noqa: F401
from tests.support.sandbox import needs_node
from tests.support.system import turnstream
from tests.support.waiting import free_port
from turnstream.engine import QuickRng
from turnstream.engine.bots.playout import play_out
from turnstream.engine.programs import load_folder


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bench")
    ours.install(directory / "plug-in")
    with ours.running(directory / "plug-in", directory) as server:
        yield server


def logged_moves(client, table_id):
    return sum(event["type"] == "MoveMade" for event in client.events(table_id))


@pytest.mark.parametrize("rate", [None, 200])
async def test_the_moves_counted_are_those_in_the_logs(host, rate):
    async with host.seated(3) as load:
        figures = await host.measure(load, seconds=120, moves_each=7, rate=rate)
    spectator = host.system.client()
    assert [logged_moves(spectator, table.table_id) for table in load.tables] == [7, 7, 7]
    assert figures["moves"] == 21
    assert 0 < figures["p50_ms"] <= figures["p99_ms"]
    for field in ("cpu_us", "memory_mib"):
        shares = figures[f"{field}_by_service"]
        assert all(shares[name] > 0 for name in ("gateway", "worker", "redis"))
        assert sum(shares.values()) == pytest.approx(figures[field])


def test_cpu_time_includes_children_that_have_ended():
    before = meter.cpu_seconds(psutil.Process())
    spin = "import time\nwhile time.process_time() < 0.2: pass"
    subprocess.run([sys.executable, "-c", spin], check=True)
    assert meter.cpu_seconds(psutil.Process()) - before > 0.17


def test_load_replaces_a_finished_game_and_leaves_the_lobby_alone(host):
    players = [host.system.player(name) for name in ("Ada", "Bo")]
    tokens = [f"--token={player.token}" for player in players]
    bounds = ("--tables", 1, "--moves", 150, "--seconds", 100)
    done = turnstream("load", "--url", host.system.url, *bounds, *tokens, "--json")
    outcome = json.loads(done.stdout)
    assert (done.returncode, outcome["game"], outcome["moves"]) == (0, "dragon", 150)
    assert outcome["games_finished"] >= 1
    assert players[0].get("/tables")["items"] == []


async def test_a_table_whose_socket_is_closed_counts_as_a_failure(host):
    async with host.seated(2) as load:
        load.tables[0].links[0].send(b"x" * 20_000)
        outcome = await load.run(seconds=120, moves_each=3)
    assert (outcome.moves, outcome.failures) == (3, {"socket_lost": 1})


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--tables", 10_001), "--tables must be 1 to 10,000"),
        (("--game", "chess"), "has no game 'chess'"),
        (("--players", 9), "--players must be 2 to 5"),
        (("--token", "a", "--token", "b"), "unauthorized"),
        (("--url", f"http://127.0.0.1:{free_port()}"), "no Turnstream answers"),
    ],
    ids=["tables", "game", "players", "token", "url"],
)
def test_load_names_the_cause_of_bad_input(host, flags, cause):
    done = turnstream("load", "--url", host.system.url, *flags)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr


def test_targets_and_chart_follow_from_the_medians():
    costs = {"ours": (90, 100, 500), "memory": (250,) * 3, "files": (800,) * 3}
    results = {
        f"small {system} {size}": [{"cpu_us": cost, "memory_mib": 200} for cost in some]
        for system, some in costs.items()
        for size in SIZES
    }
    table = report.targets(results)
    assert "memory | 2.50× | ≥ 2× | met |" in table
    assert "memory | 1.00× | ≤ 1× | met |" in table
    assert "files | 8.00× | ≥ 10× | **missed** |" in table
    assert "p99" not in table
    assert "| 1,000 tables at full speed | 2.50 | 8.00 |" in report.against_the_peer(results)
    words = list(ElementTree.fromstring(chart.svg(results)).itertext())
    assert [words.count(speed) for speed in ("10,000", "4,000", "1,250")] == [3, 3, 3]


def test_a_layout_is_compared_with_the_runs_beside_it():
    def runs(*speeds):
        return [{"moves_per_second": speed, "cpu_us": 1e6 / speed} for speed in speeds]

    results = {"scaling 100 2 2 2": runs(200, 400, 500), "least 100 2 2 2": runs(100, 200, 400)}
    row = "| 100 | 2 | 2 | 2 | 400 (200–500) | 2.00 (1.25–2.00) | 0.50 (0.50–0.80) |"
    assert report.scaling(results).strip().splitlines()[-1] == row


def test_a_plain_call_is_compared_with_the_run_of_its_own_round():
    results = {
        f"plain call {name} {size}": [{"cpu_us": cost} for cost in costs]
        for name, costs in (("as shipped", (100, 200, 400)), ("pool", (150, 220, 400)))
        for size in SIZES
    }
    assert report.shortcuts(results).strip().splitlines()[-1] == "| pool | +10% | +10% | +10% |"


def test_a_table_at_rest_is_charged_only_what_it_adds():
    def run(cpu, memory):
        services = ("gateway", "worker", "redis", "others")
        return {
            "tables": 1000,
            "cpu_us_by_service": dict.fromkeys(services, cpu),
            "memory_mib_by_service": dict.fromkeys(services, memory),
        }

    table = report.at_rest({"rest empty": [run(500, 30)], "rest": [run(2500, 130)]})
    assert "| Gateway | 2.0 | 105 |" in table
    assert table.count("| 2.0 | 105 |") == 4


def test_the_manual_has_the_tables_that_the_report_prints():
    shares = dict.fromkeys(("gateway", "worker", "redis", "others"), 1)
    run = dict.fromkeys(("moves_per_second", "cpu_us", "p50_ms", "p99_ms", "memory_mib"), 1)
    run |= {"generator_cpu": 1, "tables": 1}
    run |= {"cpu_us_by_service": shares, "memory_mib_by_service": shares}
    names = ["paced ours", "long 20", "crowd ours", "rest", "rest empty", "audit dragon"]
    names += ["small ours 100", "small memory 100", "small files 100"]
    names += ["scaling 100 2 2 2", "least 100 2 2 2"]
    names += [f"{kind} dragon {size}" for kind in ("real", "beside") for size in SIZES]
    names += ["updates dragon", "phone dragon", "counts"]
    run |= dict.fromkeys(("plain", "compressed", "seconds", "requests", "kilobytes"), 1)
    run |= {"round_trips": 1, "wake_ups": shares, "system_calls": shares, "syncs": shares}
    results = {name: [run] for name in names}
    printed = report.markdown(results).removesuffix(report.targets(results))
    headings = re.findall(r"^(\|.*)\n\| ---", printed, re.M)
    page = (Path(__file__).parents[2] / "docs/performance.md").read_text("utf-8").splitlines()
    assert len(headings) == 15
    assert [heading for heading in headings if heading not in page] == []


@needs_node
def test_the_small_game_is_the_same_in_both_languages(tmp_path, no_sandbox):  # noqa: F811
    python = runpy.run_path(Path(__file__).parent / "marks/marks.py")["RULES"]
    endings = []
    for rules in (python, load_folder(ours.write_program(tmp_path))):
        rng = QuickRng(0)
        endings.append(play_out(rules, 2, rules.initial(2, {}), None, rng, rng))
    assert endings[0] == endings[1] and endings[0].moves == 2500


def test_a_program_is_compared_with_the_python_game_beside_it():
    run = {"cpu_us": 700, "cpu_us_by_service": {"program": 80}}
    results = {"program 100": [run], "beside program 100": [{"cpu_us": 200}]}
    assert "| 100 | 200 | 700 | 80 | 3.50 |" in report.as_a_program(results)
    assert "| 3.50× | ≤ 3× | **missed** |" in report.targets(results)
