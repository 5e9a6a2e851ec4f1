"""Void results, the history that shows farming, and what outlives a backup or an erasure."""

import json

from redis import Redis

from tests.moderation.doing import block, impose, recorded, report, say, void
from tests.scoring.test_kinds import fill_in
from tests.support.playing import refusal, started_table
from tests.support.redis import running_redis
from tests.support.showdowns import HIGH, LOW, Host, becomes, ids, running_host, showdown
from tests.support.waiting import eventually


def career(player):
    games = player.get(f"/players/{player.player_id}")["games"]
    return [(one["games"], one["wins"], one["rated_games"], one["rating"]) for one in games]


def walkover(winner, loser):
    table_id = started_table([winner, loser], "showdown", public=False)
    loser.post(f"/tables/{table_id}/resign")
    winner.post(f"/tables/{table_id}/claim")
    return table_id


def history(reader, player, **query):
    return reader.get(f"/players/{player.player_id}/games", **query)


def test_eight_hidden_games_against_ones_own_accounts_top_nothing_and_show(lab, mo, ada, bo, cy):
    honest, loyal, thorough, sock = ada, bo, cy, lab.player("Sock")
    for _ in range(3):
        showdown([honest, lab.player("Rival")])
    hidden = [walkover(loyal, sock) for _ in range(8)]
    for _ in range(8):
        walkover(thorough, lab.player("Sock"))
    becomes(lambda: [career(one)[0][2] for one in (honest, loyal, thorough)], [3, 8, 8])
    assert career(honest)[0][3] > career(thorough)[0][3] > career(loyal)[0][3] == 1138

    unrated, public = showdown([loyal, sock], public=False, rated=False), showdown([loyal, sock])
    becomes(lambda: len(history(loyal, loyal)["items"]), 10)
    stranger = lab.client()
    pages = [history(stranger, loyal, limit=4)]
    while pages[-1]["next"]:
        pages.append(history(stranger, loyal, limit=4, before=pages[-1]["next"]))
    games = [game for page in pages for game in page["items"]]
    assert [game["table"] and game["table"]["table_id"] for game in games] == [public] + [None] * 8
    results = [(one["name"], one["rank"], one["gave_up"]) for one in games[-1]["players"]]
    assert results == [("Bo", 1, False), ("Sock", 2, True)]
    assert not any(table_id[2:] in json.dumps(pages) for table_id in (unrated, *hidden))
    assert ids(stranger, f"/players/{loyal.player_id}/tables") == [public]
    for insider in (mo, sock):
        seen = [game["table"]["table_id"] for game in history(insider, loyal)["items"]]
        assert seen == [public, *reversed(hidden)]


def test_a_void_best_score_gives_way_to_the_next_best(lab, mo, ada):
    def listed():
        rows = (row for one in ada.get("/best-scores/headcount")["lists"] for row in one["items"])
        return [row["table_id"] for row in rows if row["player_id"] == ada.player_id]

    tables = [started_table([ada], "headcount", best_scores=True) for _ in range(2)]
    best, next_best = sorted(tables, key=lambda table_id: fill_in(ada, table_id)[0]["score"])
    becomes(lambda: (career(ada), listed()), ([(2, 0, 0, None)], [best]))
    void(mo, best)
    becomes(listed, [next_best])
    void(mo, next_best)
    becomes(lambda: (career(ada), listed()), ([], []))


def stored_bytes(url):
    read = {
        b"string": Redis.get,
        b"hash": Redis.hgetall,
        b"set": Redis.smembers,
        b"stream": Redis.xrange,
    }
    with Redis.from_url(url) as redis:
        kinds = {key: redis.type(key) for key in redis.scan_iter()}
        return {key: repr(read[kind](redis, key)) for key, kind in kinds.items() if kind in read}


def test_voids_and_sanctions_outlive_a_rebuild_and_a_restore_and_players_are_erased(tmp_path):
    def state(host):
        moderator, first, *_ = everyone = [host.client(one.token) for one in (mo, ada, bo, cy)]
        pages = [moderator.get(f"/players/{one.player_id}")["games"] for one in (ada, bo, cy)]
        parts = ("reports", "invitations", "record", "players")
        return (
            pages,
            moderator.get("/leaderboards/showdown"),
            [game["voided"] for game in history(moderator, ada)["items"]],
            [moderator.get(f"/moderation/{part}") for part in parts],
            [one.get("/me/moderation") for one in everyone],
            first.get(f"/tables/{rigged}/chat"),
        )

    backup = tmp_path / "club.backup"
    with running_host(tmp_path / "old") as host:
        ada, bo, cy, mo = host.players(4)
        assert refusal(report, ada, bo).code == "no_moderators"
        assert host.run("moderators", "add", mo.player_id).returncode == 0
        rigged = showdown([ada, bo])
        eventually(lambda: career(ada))
        showdown([ada, cy], (LOW, HIGH))
        becomes(lambda: career(ada)[0][:3], (2, 1, 2))
        assert career(cy)[0][3] > 1138
        void(mo, rigged), void(mo, rigged)
        # The later game is now one between two newcomers.
        expected = [[(1, 0, 1, 927)], [], [(1, 1, 1, 1138)]]
        becomes(lambda: [career(one) for one in (ada, bo, cy)], expected)
        assert [row["name"] for row in mo.get("/leaderboards/showdown")["items"]] == ["Cy", "Ada"]
        assert ada.table(rigged)["voided"]
        assert recorded(mo, table_id=rigged) == ["result_voided"]

        message_id = say(bo, rigged, "Rude words")["id"]
        report(ada, bo, table_id=rigged, message_id=message_id, note="Sad words")
        block(ada, bo), block(bo, cy)
        impose(mo, bo, "name", name="Renamed"), impose(mo, bo, "mute")
        mo.post("/moderation/invitations", label="Label words")
        ada.send("PUT", f"/tables/{rigged}/chat/access", json={"spectators": False})
        becomes(lambda: state(host)[2], [False, True])
        before = state(host)
        assert host.run("rebuild").returncode == 0
        assert state(host) == before
        assert host.run("backup", backup).returncode == 0

    with running_redis(tmp_path / "new-redis") as url, Host(tmp_path / "new", url) as host:
        assert host.run("restore", backup).returncode == 0
        for name in ("gateway", "sessions", "projections", "scoring"):
            host.add(name)
        host.add_game("showdown")
        becomes(lambda: state(host), before)
        words = ("Rude words", "Sad words", "Label words", "Renamed")
        assert all(word in str(stored_bytes(host.redis_url)) for word in words)
        for player in (bo, mo):
            host.client(player.token).send("DELETE", "/me")
        left = stored_bytes(host.redis_url)
        assert [word for word in words if word in str(left)] == []
        assert [key for key in left if b":block" in key or key.endswith(b":moderators")] == []
