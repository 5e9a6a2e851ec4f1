"""What happens to a move: each kind of refusal, repeats, and moves made at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.lab import ADD_1, ADD_2, PASS
from tests.support.playing import next_turn, play, refusal, started_table


@pytest.fixture
def table(ada, bo):
    return started_table([ada, bo], "tally")


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ({}, "type must be one of Add, Roll, Pass, Trip"),
        ({"type": "Subtract"}, "type must be one of"),
        ({"type": ["Add"]}, "type must be one of"),
        ({"type": "Add"}, "missing required field `n`"),
        ({"type": "Add", "n": "1"}, "Expected `int`, got `str`"),
        ({"type": "Add", "n": True}, "Expected `int`, got `bool`"),
        ({"type": "Add", "n": 1, "m": 2}, "Add has no field 'm'"),
    ],
)
def test_a_malformed_move_names_its_fault(ada, table, move, cause):
    before = ada.view(table)
    error = refusal(ada.move, table, move)
    assert (error.status, error.code) == (400, "malformed_move")
    assert cause in error.detail
    assert ada.view(table) == before


def test_each_refusal_has_its_own_code_and_changes_nothing(lab, ada, bo, cy, table):
    ada.move(table, ADD_1)
    before = ada.view(table)
    version = before["version"]
    refusals = [
        refusal(lab.client().move, table, ADD_1),
        refusal(lab.client(ada.token + "x").move, table, ADD_1),
        refusal(cy.move, table, ADD_1),
        refusal(ada.post, f"/tables/{table}/moves", move=ADD_1, seat=1),
        refusal(ada.move, "0-aaaaaaaaaaaaaaaa", ADD_1),
        refusal(ada.move, "{p0}:heads", ADD_1),
        refusal(bo.move, table, ADD_1),
        refusal(ada.move, table, ADD_1, version - 1),
        refusal(ada.move, table, ADD_1, version + 1),
        refusal(ada.move, table, {"type": "Add", "n": 10**30}),
    ]
    assert [(error.status, error.code) for error in refusals] == [
        (401, "unauthorized"),
        (401, "unauthorized"),
        (403, "not_seated"),
        (403, "not_seated"),
        (404, "table_not_found"),
        (404, "table_not_found"),
        (409, "out_of_turn"),
        (409, "stale"),
        (409, "stale"),
        (422, "illegal_move"),
    ]
    assert (refusals[-1].rule, refusals[-1].detail) == ("T1", "T1: add 1 or 2, roll, or pass")
    assert ada.view(table) == before


def test_a_move_before_the_start_or_after_the_end_is_refused(ada, bo, table):
    assert refusal(ada.move, ada.create_table("tally", 2), ADD_1).code == "not_started"
    play([ada, bo], table)
    assert refusal(ada.move, table, ADD_1).code == "game_over"


def test_a_repeated_key_gets_the_first_answer_even_after_the_end(ada, bo, table):
    first = ada.move(table, ADD_1, key="once")
    assert ada.move(table, ADD_2, key="once") == first
    assert ada.view(table)["state"]["totals"] == [1, 0]
    play([ada, bo], table)
    assert ada.move(table, ADD_1, key="once") == first


def test_a_key_belongs_to_one_player_and_a_refusal_does_not_use_it_up(ada, bo, table):
    assert refusal(bo.move, table, ADD_2, key="1").code == "out_of_turn"
    ada.move(table, PASS, key="1")
    bo.move(table, ADD_2, key="1")
    assert ada.view(table)["state"]["totals"] == [0, 2]


def test_the_same_move_sent_many_times_at_once_is_made_once(lab, ada, table):
    version = ada.view(table)["version"]

    def attempt(key):
        try:
            return lab.client(ada.token).move(table, ADD_1, version, key)
        except Exception as error:
            return error.code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(attempt, ["same"] * 8)) == {version + 2}
        version += 2
        assert sorted(map(str, pool.map(attempt, "abcdefgh"))) == [str(version + 2), *["stale"] * 7]
    assert ada.view(table)["state"]["totals"] == [2, 0]


def test_seats_that_move_at_once_from_the_same_version_all_count(ada, bo, cy):
    table = started_table([ada, bo, cy], "showdown")
    view = ada.view(table)
    assert view["to_move"] == [0, 1, 2]
    with ThreadPoolExecutor(3) as pool:
        picks = zip((ada, bo, cy), (111, 333, 222), strict=True)
        moves = [
            pool.submit(player.move, table, {"type": "Pick", "n": n}, view["version"])
            for player, n in picks
        ]
    assert len({move.result() for move in moves}) == 3
    standings = ada.view(table)["result"]["standings"]
    assert [(one["seat"], one["score"]) for one in standings] == [(1, 333), (2, 222), (0, 111)]


def test_bots_move_at_once_with_a_player(ada):
    table = ada.create_table("showdown", 3)
    assert [ada.add_bot(table, "random"), ada.add_bot(table, "normal")] == [1, 2]
    ada.start(table)
    ada.move(table, {"type": "Pick", "n": 111})
    assert next_turn([ada], table)[1]["status"] == "finished"
