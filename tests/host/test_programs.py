"""A game that is a program gets all that a table offers."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.support.playing import next_turn, play, refusal, started_table
from tests.support.sandbox import needs_node, needs_sandbox
from tests.support.system import System, turnstream
from tests.support.waiting import eventually
from turnstream.engine import scaffold

pytestmark = [needs_node, needs_sandbox]

# It draws, remembers the number, and then breaks a rule that only the table checks.
PEEKER = """
let seen = null;
export const initial = () => ({ stuck: false });
export const legal = (state, seat) => (seat || state.stuck ? [] : [{ type: "Bid", card: 1 }]);
export const decide = (state, seat, move, rng) => [{ type: "Won", prize: (seen = rng.below(6)) }];
export const evolve = () => ({ stuck: true });
export const result = () => null;
export const view = () => ({ seen });
"""

# In a game of three rounds, it hangs in the calls that only a search and a replay make.
HANG = """
function hang() {
  process.title = "hanging";
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100_000);
}
"""
HANGS = {
    "  const seen = [": "  if (options.rounds === 3) hang();\n  const seen = [",
    "held: state.hands }": "held: state.hands[0].length === 3 ? hang() : state.hands }",
}


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    games = tmp_path_factory.mktemp("games")
    rules = scaffold.write_game("high-bid", games, "javascript") / "rules.mjs"
    for sound, hanging in HANGS.items():
        rules.write_text(rules.read_text().replace(sound, hanging))
    rules.write_text(rules.read_text() + HANG)
    peeker = scaffold.write_game("peeker", games, "javascript")
    (peeker / "rules.mjs").write_text(PEEKER)
    manifest = json.loads((peeker / "game.json").read_text()) | {"functions": ["view"]}
    (peeker / "game.json").write_text(json.dumps(manifest))
    directory = tmp_path_factory.mktemp("system")
    with System(directory, games_from=games, games="high-bid,peeker", bot_processes=1) as system:
        system.up()
        yield system


def test_undo_a_bot_a_replay_playing_on_and_the_audits(system):
    ada, bo = system.player("Ada"), system.player("Bo")
    table = started_table([ada, bo], "high-bid", options={"rounds": 2}, undo=True)
    first, dealt = next_turn([ada, bo], table)
    deals = [one["type"] for one in first.events(table) if one["type"].startswith("Dealt")]
    assert (sorted(deals), dealt["state"]["held"]) == (["Dealt", "DealtFaceDown"], [2, 2])
    assert refusal(first.move, table, {"type": "Bid", "card": 99}).code == "illegal_move"
    first.move(table, dealt["legal"][0])
    first.post(f"/tables/{table}/undo")
    assert first.view(table)["state"] == dealt["state"]
    play([ada, bo], table)

    moments = ada.get(f"/tables/{table}/replay", face_up=True)["moments"]
    assert moments[0]["view"]["state"]["held"][dealt["seat"]] == dealt["state"]["hand"]
    moment = {"version": dealt["version"], "seat": dealt["seat"]}
    again = ada.post(f"/tables/{table}/play-on", **moment)["table_id"]
    ada.add_bot(again, "normal")
    ada.start(again)
    assert next_turn([ada], again)[1]["state"] == dealt["state"]
    play([ada], again)

    for one in (table, again):
        (system.directory / f"{one}.jsonl").write_bytes(ada.log(one))
    audited = turnstream("audit", "--json", system.directory, env=system.env)
    assert [log["ok"] for log in json.loads(audited.stdout)["logs"]] == [True, True]


def test_a_program_that_hangs_in_a_search_or_a_replay_is_killed(system):
    def hanging():
        found = []
        for process in system.processes[0].family():
            with suppress(psutil.NoSuchProcess):
                found += [process] * (process.name() == "hanging")
        return found

    ada, bo = system.player("Ada"), system.player("Bo")
    settings = {"options": {"rounds": 3}, "rated": False}
    over, running = (started_table([ada, bo], "high-bid", **settings) for _ in range(2))
    play([ada, bo], over)
    mover, _ = next_turn([ada, bo], running)
    with ThreadPoolExecutor() as threads:
        hint = threads.submit(refusal, mover.get, f"/tables/{running}/hint")
        replay = threads.submit(refusal, ada.get, f"/tables/{over}/replay", face_up=True)
        eventually(hanging)
    assert hint.result().code == replay.result().code == "rules_failed"
    assert not hanging()
    assert len(play([ada, bo], running)) == 6
    assert ada.get(f"/tables/{over}/replay")["moments"]


def test_a_stopped_move_leaves_the_program_no_memory_of_its_draws(system):
    ada, bo = system.player("Ada"), system.player("Bo")
    table = started_table([ada, bo], "peeker")
    _, view = next_turn([ada], table)
    assert "stopped" in refusal(ada.move, table, view["legal"][0]).code
    assert ada.view(table)["state"] == {"seen": None}
