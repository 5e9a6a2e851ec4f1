import pytest

from tests.support.playing import refusal, started_table
from tests.support.showdowns import LOW, becomes, ids, inbox, pick, running_host, showdown
from tests.support.waiting import eventually
from turnstream.engine.audit import read_log
from turnstream.store import keys


def seat(client, table_id, number):
    return client.table(table_id)["players"][number]


def test_an_erased_player_leaves_tables_leaderboards_and_inbox(host):
    ada, bo = host.players(2)
    finished = showdown([ada, bo])
    own, joined = ada.create_table("showdown", 2), bo.create_table("showdown", 2)
    ada.join(joined)
    running = started_table([ada, bo], "showdown")
    pick(ada, running)
    becomes(lambda: host.lengths(keys.feed), 0)
    assert ("game_over", finished) in inbox(ada)

    ada.send("DELETE", "/me")
    assert bo.table(own)["status"] == "abandoned"
    assert seat(bo, joined, 1)["player_id"] is None
    assert seat(bo, running, 0)["resigned"]
    assert refusal(bo.get, f"/players/{ada.player_id}").status == 404

    pick(bo, running, LOW)

    def board():
        return [(row["name"], row["games"]) for row in bo.get("/leaderboards/showdown")["items"]]

    becomes(board, [("Bo", 2)])
    becomes(lambda: host.lengths(keys.feed), 0)
    assert not list(host.redis.scan_iter(f"ts:derived:{{inboxes}}:*{ada.player_id}"))
    (ranking,) = host.redis.scan_iter("ts:derived:*:board:showdown")
    assert host.redis.zrange(ranking, 0, -1) == [bo.player_id.encode()]
    assert ids(bo, f"/players/{bo.player_id}/tables") == [running, finished]
    assert bo.table(finished)["names"] == [None, "Bo"]
    assert read_log(bo.log(running)).header.table_id == running


@pytest.mark.parametrize("lists_exist", [True, False])
def test_erasing_waits_for_neither_the_lists_nor_a_game_s_service(tmp_path, lists_exist):
    with running_host(tmp_path) as host:
        ada, bo = host.players(2)
        listed = started_table([ada, bo], "showdown")
        becomes(lambda: host.lengths(keys.feed), 0)
        host.stop("projections")
        if not lists_exist:
            host.redis.delete(*host.redis.scan_iter("ts:derived:*"))
        hot_seat = ada.create_table("showdown", 2, hot_seat=True)
        ada.join(hot_seat)
        ada.start(hot_seat)
        host.stop("showdown")
        eventually(lambda: not bo.rulesets()[0]["available"])

        ada.send("DELETE", "/me")
        host.add_game("showdown")
        seats = ((listed, 0), (listed, 1), (hot_seat, 0), (hot_seat, 1))
        becomes(lambda: [seat(bo, *one)["resigned"] for one in seats], [True, False, True, True])
