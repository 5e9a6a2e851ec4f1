"""Undo and standing orders."""

from tests.support.lab import ADD_1, ADD_2, PASS, ROLL
from tests.support.lab.labgames import TALLY
from tests.support.playing import next_turn, play, refusal, started_table
from turnstream.engine.audit import audit_file


def undo(player, table, **body):
    return player.post(f"/tables/{table}/undo", **body)


def answer(player, table, agree):
    return player.post(f"/tables/{table}/undo/answer", agree=agree)


def totals(player, table):
    return player.view(table)["state"]["totals"]


def assert_finishes_and_audits(players, table):
    play(players, table)
    verdict = audit_file(players[0].log(table), lambda *_: TALLY)
    assert verdict.ok, verdict


def test_undo_is_a_table_option(ada, bo):
    table = started_table([ada, bo], "tally")
    ada.move(table, ADD_1)
    assert "undo" not in ada.view(table)
    assert refusal(undo, ada, table).code == "undo_off"


def test_a_step_and_a_whole_turn(ada, bo):
    table = started_table([ada, bo], "tally", undo=True)
    for move in (ADD_1, ADD_2, ADD_2):
        version = ada.move(table, move)
    assert ada.view(table)["undo"] == {"step": "now", "turn": "now"}
    assert refusal(undo, bo, table).code == "nothing_to_undo"
    undo(ada, table, expected_version=version)
    assert totals(bo, table) == [3, 0]
    assert refusal(undo, ada, table, expected_version=version).code == "stale"
    assert refusal(ada.move, table, ADD_1, version).code == "stale"
    ada.move(table, PASS)
    undo(ada, table, scope="turn")
    assert (totals(bo, table), bo.view(table)["to_move"]) == ([0, 0], [0])
    assert ada.view(table, at=version)["state"]["totals"] == [5, 0]
    assert_finishes_and_audits([ada, bo], table)


def test_never_past_a_roll(ada, bo):
    table = started_table([ada, bo], "tally", undo=True)
    ada.move(table, ADD_1), ada.move(table, ROLL)
    rolled = totals(ada, table)
    assert refusal(undo, ada, table).code == "nothing_to_undo"
    ada.move(table, ADD_2)
    undo(ada, table, scope="turn")
    assert totals(ada, table) == rolled


def test_past_a_bots_reply_in_an_unrated_game(ada):
    table = ada.create_table("tally", 2, undo=True)
    ada.add_bot(table, "normal")
    ada.start(table)
    ada.move(table, ADD_2), ada.move(table, PASS)
    assert next_turn([ada], table)[1]["state"] == {"totals": [2, 0], "turns": 2}
    undo(ada, table, scope="turn")
    assert ada.view(table)["state"] == {"totals": [0, 0], "turns": 0}


def test_past_anothers_move_only_with_everyones_consent(ada, bo, cy):
    table = started_table([ada, bo, cy], "tally", undo=True)
    ada.move(table, PASS), bo.move(table, ADD_2)
    assert ada.view(table)["undo"]["step"] == "consent"

    undo(ada, table)
    assert bo.view(table)["undo_request"]["waiting_for"] == [1, 2]
    assert refusal(answer, ada, table, True).code == "no_undo_request"
    answer(bo, table, True), answer(cy, table, False)
    assert "undo_request" not in ada.view(table)

    undo(ada, table)
    bo.move(table, ADD_1)
    assert refusal(answer, cy, table, True).code == "no_undo_request"

    undo(ada, table)
    answer(cy, table, True)
    assert totals(ada, table) == [0, 3, 0]
    answer(bo, table, True)
    assert (totals(ada, table), ada.view(table)["to_move"]) == ([0, 0, 0], [0])
    assert_finishes_and_audits([ada, bo, cy], table)


def test_a_standing_order_moves_for_its_player_and_is_hidden_from_others(ada, bo):
    table = started_table([ada, bo], "tally")
    asked_at = ada.view(table)["version"]
    assert refusal(bo.post, f"/tables/{table}/orders", order="win").code == "unknown_order"
    before = ada.view(table), ada.events(table), ada.table(table)["updated_at"]
    own_updates = bo.updates(table)
    next(own_updates)
    bo.post(f"/tables/{table}/orders", order="pass")
    assert bo.view(table)["orders"] == next(own_updates)["view"]["orders"] == ["pass"]
    assert (ada.view(table), ada.events(table), ada.table(table)["updated_at"]) == before

    ada.move(table, PASS, asked_at)
    assert ada.view(table)["state"]["turns"] == 2
    bo.post(f"/tables/{table}/orders", order="pass", active=False)
    ada.move(table, PASS)
    assert ada.view(table)["to_move"] == [1]
    assert_finishes_and_audits([ada, bo], table)


def test_a_standing_order_outlives_its_worker_and_a_repeated_key_changes_nothing(host):
    ada, bo = host.players(2)
    game = host.add_game("tally")
    table = started_table([ada, bo], "tally")
    bo.post(f"/tables/{table}/orders", "off", order="pass", active=False)
    bo.post(f"/tables/{table}/orders", "on", order="pass")
    ada.move(table, PASS)
    assert game.stop() == 0
    host.add_game("tally")
    bo.post(f"/tables/{table}/orders", "off", order="pass", active=False)
    ada.move(table, PASS)
    assert ada.view(table)["state"]["turns"] == 4
    assert ada.events(table)[-2]["data"] == {"seat": 1}
    assert_finishes_and_audits([ada, bo], table)
    assert host.redis.keys("ts:*:orders") == []
