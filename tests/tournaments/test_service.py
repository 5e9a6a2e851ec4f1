"""The service through stops, the archive and a restore, and a host that does not run it."""

from functools import partial

import pytest

from tests.chaos.checker import check_tournament
from tests.chaos.history import Contest
from tests.chaos.sabotage import die_at_a_write
from tests.support.playing import refusal
from tests.support.redis import running_redis
from tests.support.showdowns import Host, becomes, running_host, showdown
from tests.support.waiting import eventually
from tests.tournaments.club import Event, points
from turnstream.engine.tournament.audit import TournamentVerdict
from turnstream.eventlog.voids import VOIDED_TABLES
from turnstream.players.records import BANNED
from turnstream.store import keys


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with running_host(tmp_path_factory.mktemp("host"), archive_after=0) as host:
        yield host


def start_service(host):
    member = host.add("tournaments")
    eventually(lambda: f"-{member.pid}-" in str(host.redis.zrange(keys.MEMBERS, 0, -1)))
    return member


def test_a_host_without_the_service_works_as_before(host):
    ada, bo = host.players(2)
    showdown([ada, bo])
    becomes(lambda: host.lengths(keys.feed), 0)
    assert ada.get("/tournaments")["items"] == []
    wish = {"name": "Cup", "ruleset": "showdown", "seats": 2, "rounds": 1}
    impatient = host.client(ada.token, patience=0)
    assert refusal(impatient.post, "/tournaments", **wish).code == "tournaments_unavailable"


def test_results_are_found_after_the_archive_has_them_and_the_feed_has_not(host):
    service = start_service(host)
    event = Event(host, 5, seats=3, rounds=2)
    games = event.start()
    service.kill()
    forget(host, service)
    for game in games:
        event.play(game)
    partition = keys.partition_of(event.id)
    host.redis.hdel(f"{keys.feed(partition)}:readers", "tournaments:feed")  # Its hold has lapsed.
    showdown_in(host, partition)
    becomes(lambda: host.lengths(keys.feed), 0)
    eventually(lambda: not host.redis.exists(*(keys.log(game["table_id"]) for game in games)))
    assert event.read()["status"] == "playing", "reads need no service"
    banned, void = event.seated(games[0])[0], games[1]["table_id"]
    host.redis.hset(keys.player(banned.player_id), BANNED, 1)
    host.redis.sadd(VOIDED_TABLES, void)

    start_service(host)
    second = event.round(2)
    first = event.read()["rounds"][0]["games"]
    assert [(one["status"], points(one)) for one in first] == [
        ("finished", [12, 6, 0]),
        ("voided", [0, 0]),
    ]
    assert [len(one["players"]) for one in second] == [2, 2]
    assert event.standing(banned)["state"] == "gone"
    assert sum(one["points"] for one in event.read()["standings"]) == 18
    event.ask(event.organiser, "cancel")
    host.stop("tournaments")


def showdown_in(host, partition):
    """Makes the feed's other readers move on, and so trim it."""
    players = host.players(2)
    eventually(lambda: keys.partition_of(showdown(players)) == partition)


def test_a_death_at_each_write_makes_no_table_twice_and_loses_no_result(host):
    start_service(host)
    event = Event(host, 4, seats=2, rounds=2)
    contest = Contest(event.id, 2)
    event.start()
    host.stop("tournaments")
    for number in (1, 2):
        games = event.round(number)
        contest.tables.append([game["table_id"] for game in games])
        for game in games:
            event.play(game)
            for after_it in (False, True):
                member = host.add("tournaments", [partial(die_at_a_write, after_it)])
                member.process.join(60)
                assert member.process.exitcode == 1
                forget(host, member)
    done = event.finished()

    def claims_broken(made):
        verdict = TournamentVerdict(tournament_id=event.id, commitment="")
        return {one.claim for one in check_tournament(contest, event.players, done, made, verdict)}

    def own_tables():
        listed = event.organiser.get("/tables", limit=200)["items"]
        return [one for one in listed if (one["tournament"] or {}).get("tournament_id") == event.id]

    becomes(lambda: claims_broken(own_tables()), set())
    made = own_tables()
    assert claims_broken([*made, made[0]]) == {"seated"}, "the checker sees a table made twice"
    done["standings"][0]["games"] -= 1
    assert claims_broken(made) == {"counted"}, "and a result that is lost"


def forget(host, member):
    """Spares the test the seconds until a dead worker's leases and heartbeat lapse."""
    host.redis.delete(*(keys.lease(partition, "tournaments") for partition in (0, 1)))
    for name in host.redis.zrange(keys.MEMBERS, 0, -1):
        if b"-%d-" % member.pid in name:
            host.redis.zrem(keys.MEMBERS, name)


def test_a_table_of_no_shows_ends_with_no_bot_to_play_it(host):
    start_service(host)
    event = Event(host, 2, rounds=2, settings={"clock_seconds": 1})
    event.start()
    done = event.finished()
    ((game,),) = (one["games"] for one in done["rounds"])
    assert (done["ending"], game["status"], points(game)) == (
        "too_few_players",
        "abandoned",
        [0, 0],
    )
    host.stop("tournaments")


def test_a_backup_in_mid_round_plays_on(host, tmp_path):
    """One tournament has a table still running. The other's tables have not been made yet."""
    start_service(host)
    event, unmade = Event(host, 4, seats=2, rounds=2), Event(host, 2, name="Coppa d'autunno")
    ended, running = event.start()
    event.play(ended)
    becomes(lambda: points(event.read()["rounds"][0]["games"][0]), [12, 0])
    host.stop("sessions")
    assert unmade.ask(unmade.organiser, "start")["rounds"] == [], "no link leads nowhere"
    assert host.run("backup", tmp_path / "backup").returncode == 0
    tables = host.lengths(keys.index)

    with running_redis(tmp_path / "redis") as url, Host(tmp_path / "new", url) as new:
        assert new.run("restore", tmp_path / "backup").returncode == 0
        for name in ("gateway", "sessions", "tournaments"):
            new.add(name)
        new.add_game("showdown")
        for one in (event, unmade):
            one.move_to(new)
        event.play(running)
        for one, number in ((event, 2), (unmade, 1)):
            for game in one.round(number):
                one.play(game)
        assert sum(one["points"] for one in event.finished()["standings"]) == 4 * 12
        assert unmade.finished()["name"] == "Coppa d'autunno"
        made_since = new.lengths(keys.index) - tables
        assert made_since == 3

        leaver = event.players[0]
        assert list(new.redis.scan_iter(f"*tournaments*{leaver.player_id}"))
        leaver.send("DELETE", "/me")
        becomes(lambda: list(new.redis.scan_iter(f"*tournaments*{leaver.player_id}")), [])
        new.redis.close()
