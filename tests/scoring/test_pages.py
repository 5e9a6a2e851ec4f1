from tests.support.playing import refusal, started_table
from tests.support.showdowns import HIGH, LOW, MIDDLE, becomes, pick, showdown
from turnstream.scoring import results
from turnstream.store import keys


def records(player):
    return player.get(f"/players/{player.player_id}")["games"]


def counts(*players):
    """Each player's games, rated games and wins."""
    return [
        [(one["games"], one["rated_games"], one["wins"]) for one in records(p)] for p in players
    ]


def board(*players):
    rows = players[0].get("/leaderboards/showdown")["items"]
    ids = {player.player_id for player in players}
    return [(row["name"], row["rating"], row["games"]) for row in rows if row["player_id"] in ids]


def test_a_rated_game_puts_its_players_on_the_leaderboard(host):
    ada, bo = host.players(2)
    assert records(ada) == []
    showdown([ada, bo], (LOW, HIGH))
    becomes(lambda: board(ada, bo), [("Bo", 1138, 1), ("Ada", 927, 1)])
    assert refusal(ada.get, "/leaderboards/chess").code == "unknown_ruleset"


def test_an_unrated_game_counts_in_the_averages_alone(host):
    ada, bo = host.players(2)
    showdown([ada, bo], (HIGH, LOW), rated=False)
    showdown([bo, ada], (HIGH, MIDDLE), rated=False)
    expected = {
        "ruleset": "showdown",
        "rating": None,
        "rated_games": 0,
        "games": 2,
        "wins": 1,
        "average_score": 277.5,
        "average_sources": {"pick": 277.5},
    }
    becomes(lambda: records(ada), [expected])
    assert board(ada, bo) == []


def test_whoever_resigns_is_rated_last(host):
    ada, bo = host.players(2)
    table_id = started_table([ada, bo], "showdown")
    pick(ada, table_id, HIGH)
    ada.post(f"/tables/{table_id}/resign")
    pick(bo, table_id, LOW)
    becomes(lambda: board(ada, bo), [("Bo", 1138, 1), ("Ada", 927, 1)])


def test_a_replaced_player_loses_and_neither_a_late_comer_nor_a_hot_seat_counts(host):
    ada, bo, cy, di = host.players(4)
    alone = di.create_table("showdown", 2, hot_seat=True)
    di.join(alone)
    di.start(alone)
    pick(di, alone)
    pick(di, alone)
    table_id = started_table([ada, bo, cy], "showdown")
    cy.post(f"/tables/{table_id}/resign")
    ada.post(f"/tables/{table_id}/remove", seat=2)
    di.join(table_id)
    for player, number in ((ada, MIDDLE), (bo, LOW), (di, HIGH)):
        pick(player, table_id, number)

    becomes(lambda: [name for name, _, _ in board(ada, bo, cy, di)], ["Ada", "Bo", "Cy"])
    becomes(lambda: host.lengths(keys.feed), 0)
    assert counts(ada, bo, cy, di) == [[(1, 1, 0)], [(1, 1, 0)], [(1, 1, 0)], []]


def test_a_repeated_or_damaged_message_rates_nothing_twice(host):
    ada, bo = host.players(2)
    table_id = showdown([ada, bo])
    becomes(lambda: counts(ada), [[(1, 1, 1)]])
    partition, recorded = keys.partition_of(table_id), host.redis.xlen(results.RESULTS)
    list_of_one = b"\x91" + host.redis.hget(keys.infos(partition), table_id)
    host.redis.xadd(keys.feed(partition), {"m": list_of_one})
    host.redis.xadd(results.RESULTS, {"m": b"\xc1"})

    showdown([ada, bo])
    becomes(lambda: host.lengths(keys.feed), 0)
    becomes(lambda: counts(ada), [[(2, 2, 2)]])
    assert host.redis.xlen(results.RESULTS) == recorded + 2
