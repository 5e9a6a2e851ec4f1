"""Faulty rules stop one table, and an operator can rescue it."""

import json
from contextlib import suppress

import pytest

from tests.support import lab as lab_games
from tests.support.lab import ADD_1, ADD_2
from tests.support.lab.labgames import MENDED
from tests.support.playing import play, refusal, started_table
from tests.support.redis import running_redis
from tests.support.showdowns import inbox
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.client import ApiError
from turnstream.engine.audit import audit_file


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    directory = tmp_path_factory.mktemp("rescue")
    env = lab_games.install(directory / "games", lab_games.FRAGILE)
    with running_redis(directory / "redis") as url, System(directory, env, redis=url) as system:
        system.service("gateway", system.port)
        for name in ("sessions", "notifications", "projections"):
            system.service(name)
        system.service("fragile@1")
        system.wait_until_ready()
        yield system


@pytest.fixture(scope="module")
def players(system):
    return [system.player("Ada"), system.player("Bo")]


@pytest.fixture(scope="module")
def old_tables(system, players):
    """Tables at version 1, made before versions 2 and 3 started beside it."""
    tables = [started_table(players, "fragile") for _ in range(11)]
    for table in tables:
        players[0].move(table, ADD_1)
    for version in (2, 3):
        system.service(f"fragile@{version}")
    for version in (2, 3):
        eventually(lambda version=version: running(players[0], version), 90)
    return tables


def running(client, version):
    with suppress(ApiError):
        return client.get(f"/rulesets/fragile/{version}")["available"]


def stop(player, table, how="raise"):
    error = refusal(player.move, table, {"type": "Trip", "how": how})
    assert (error.status, error.code) == (409, "table_stopped")
    assert "queen" not in error.detail


def letter_for(system, table):
    letters = json.loads(system.run("dead-letters", "list", "--json").stdout)["items"]
    (letter,) = [one for one in letters if one["table_id"] == table]
    return letter


def test_a_table_stays_with_its_version_and_new_ones_get_the_newest(players, old_tables):
    ada, old, new = players[0], old_tables.pop(), started_table(players, "fragile")
    for table, version, total in ((old, 1, 2), (new, 3, 7)):
        ada.move(table, ADD_1)
        assert ada.table(table)["ruleset_version"] == version
        assert ada.view(table)["state"]["totals"] == [total, 0]


@pytest.mark.parametrize("how", ["raise", "exit", "loop"])
def test_rules_that_fail_stop_only_their_table(players, old_tables, how):
    ada, table = players[0], old_tables.pop()
    before = ada.view(table)
    stop(ada, table, how)
    assert refusal(ada.move, table, ADD_2).code == "table_stopped"
    assert ada.table(table)["stopped"] and ada.view(table) == before
    assert ada.move(old_tables[0], ADD_1) == ada.view(old_tables[0])["version"]


def test_a_stopped_table_says_so_calls_nobody_to_move_and_can_be_ended(players, old_tables):
    (ada, bo), table = players, old_tables.pop()
    stop(ada, table)
    eventually(lambda: ("table_stopped", table) in inbox(ada))
    assert ("your_turn", table) not in inbox(ada)
    listed = eventually(
        lambda: [one for one in ada.get("/me/tables")["items"] if one["table_id"] == table]
    )
    assert (listed[0]["stopped"], listed[0]["your_turn"]) == (True, False)
    ada.post(f"/tables/{table}/resign")
    bo.post(f"/tables/{table}/claim")
    assert bo.table(table)["status"] == "finished"


def test_a_rematch_has_the_newest_rules(players, old_tables):
    table = old_tables.pop()
    players[1].post(f"/tables/{table}/resign")
    players[0].post(f"/tables/{table}/claim")
    assert players[0].post(f"/tables/{table}/rematch")["ruleset_version"] == 3


def test_rules_that_fail_to_show_a_table_stop_it_too(system, players, old_tables):
    ada, table = players[0], old_tables.pop()
    for _ in range(6):
        ada.move(table, ADD_2)
    assert refusal(ada.view, table).code == "table_stopped"
    assert ada.table(table)["stopped"]
    assert "thirteen cannot be shown" in letter_for(system, table)["reason"]
    assert system.run("table", "upgrade", table, "--to", 2).returncode == 0
    assert ada.view(table)["state"]["totals"] == [13, 0]


def test_a_table_moves_to_a_mended_version_and_its_dead_letter_is_retried(
    system, players, old_tables
):
    ada, table = players[0], old_tables.pop()
    updates = ada.updates(table)
    next(updates)
    stop(ada, table)
    assert system.run("dead-letters", "retry", letter_for(system, table)["id"]).returncode == 1
    letter = letter_for(system, table)
    assert "KeyError: 'the hidden card is the queen'" in letter["reason"]
    so_far = system.run("table", "export", table).stdout.encode()
    assert "not sealed; every entry so far is sound" in audit_file(so_far, lambda *_: MENDED).reason

    refused = system.run("table", "upgrade", table, "--to", 3)
    assert (refused.returncode, refused.stderr) == (
        2,
        "turnstream: fragile@3 differs at version 6\n",
    )
    assert system.run("table", "upgrade", table, "--to", 2).returncode == 0
    assert next(one for one in updates if one["events"])["events"][0]["type"] == "RulesetUpgraded"
    assert system.run("dead-letters", "retry", letter["id"]).stdout == f"{letter['id']}: done\n"
    shown = ada.table(table)
    assert (shown["ruleset_version"], shown["stopped"], shown["to_move"]) == (2, False, [1])

    play(players, table)
    verdict = audit_file(ada.log(table), lambda *_: MENDED)
    assert (verdict.ok, verdict.ruleset_version) == (True, 2)


def test_a_stopped_table_is_restarted_or_ended(system, players, old_tables):
    ada, table = players[0], old_tables.pop()
    stop(ada, table)
    assert system.run("dead-letters", "drop", letter_for(system, table)["id"]).returncode == 0
    assert system.run("table", "restart", table).returncode == 0
    ada.move(table, ADD_2)
    stop(ada, table)

    assert system.run("table", "end", table).returncode == 0
    view = ada.view(table)
    assert (view["status"], view["result"], view["state"]["totals"]) == ("abandoned", None, [3, 0])
    assert not ada.table(table)["stopped"]
    assert audit_file(ada.log(table), lambda *_: MENDED).ok
