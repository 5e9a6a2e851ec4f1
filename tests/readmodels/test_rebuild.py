import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.playing import started_table
from tests.support.showdowns import (
    HIGH,
    LOW,
    MIDDLE,
    READERS,
    becomes,
    ids,
    inbox,
    pick,
    running_host,
    showdown,
)
from tests.support.waiting import eventually
from turnstream.eventlog.archive import file_name
from turnstream.notifications.inboxes import Inboxes
from turnstream.projections.lists import Lists
from turnstream.readmodels import generations
from turnstream.readmodels.projection import rebuild
from turnstream.runtime.paths import open_logs
from turnstream.runtime.settings import ServerSettings
from turnstream.scoring import results
from turnstream.scoring.scores import Scores
from turnstream.store import keys
from turnstream.store.connection import connect


class Club:
    """Tables in every state, with the ended ones in the archive."""

    def __init__(self, host):
        self.host = host
        self.players = ada, bo, cy = host.players(3)
        self.first = self._rated_game([ada, bo, cy], (HIGH, MIDDLE, LOW))
        self._rated_game([bo, ada], public=False)
        self._rated_game([cy, ada], (HIGH, HIGH))
        self._rated_game([cy, bo])
        showdown([ada, cy], rated=False)
        erased = host.player("Gone")
        self._rated_game([erased, bo])
        erased.send("DELETE", "/me")
        pick(ada, started_table([ada, bo], "showdown"))
        timed = started_table([bo, cy], "showdown", clock_seconds=1)
        left = ada.create_table("showdown", 3)
        cy.join(left)
        cy.post(f"/tables/{left}/leave")
        bo.post(f"/tables/{bo.create_table('showdown', 2)}/cancel")
        eventually(lambda: all(("timed_out", timed) in inbox(player) for player in (bo, cy)))
        becomes(lambda: len(list(host.redis.scan_iter("*:log:*"))), 3)

    def _rated_game(self, *arguments, **settings):
        """Waits for its result, or a later game in another partition might be rated first."""
        table_id = showdown(*arguments, **settings)
        eventually(lambda: self.host.redis.sismember(results.RECORDED, table_id))
        return table_id

    def answers(self):
        statuses = ("open", "playing", "finished", "abandoned")
        common = ["/tables", "/leaderboards/showdown"]
        found = {path: self.players[0].get(path) for path in common}
        found |= {status: self.players[0].get("/tables", status=status) for status in statuses}
        for player in self.players:
            page = f"/players/{player.player_id}"
            for path in ("/me/tables", "/me/notifications", page, f"{page}/tables"):
                found[player.player_id, path] = player.get(path)
        return found

    def settled(self):
        becomes(lambda: self.host.lengths(keys.feed), 0)
        return self.answers()

    def delete_derived_keys(self):
        self.host.redis.delete(*self.host.redis.scan_iter("ts:derived:*"))

    def generations(self):
        stored = self.host.redis.scan_iter("ts:derived:*:in:*")
        return {tuple(key.split(b":")[2:5]) for key in stored}

    @contextmanager
    def without_services(self):
        self.host.stop(*READERS)
        try:
            yield
        finally:
            self.host.restart(*READERS)

    def rebuild(self, progress=lambda _: None, skip_damaged=False):
        async def run():
            redis = await connect(self.host.redis_url)
            logs = open_logs(redis, ServerSettings(**self.host.settings))
            try:
                projections = [kind(redis, logs) for kind in (Lists, Scores, Inboxes)]
                await rebuild(projections, skip_damaged, progress)
            finally:
                await redis.close()

        asyncio.run(run())


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with running_host(tmp_path_factory.mktemp("club"), archive_after=0) as host:
        yield Club(host)
        assert '"error"' not in host.output().replace('"error": ', "")


def test_deleting_every_derived_key_and_rebuilding_gives_identical_answers(club):
    before = club.settled()
    assert [row["games"] for row in before["/leaderboards/showdown"]["items"]].count(3) == 2
    with club.without_services():
        club.delete_derived_keys()
        assert club.answers()["/tables"]["items"] == []
        done = club.host.run("rebuild", "--json")
        assert (done.returncode, done.stderr) == (0, "")
        assert club.answers() == before
    outcome = json.loads(done.stdout)
    assert (outcome["tables"], outcome["moves"], outcome["damaged"]) == (10, 14, {})
    assert outcome["moves_per_second"] > 0


def test_an_unreadable_log_changes_nothing_unless_it_may_be_skipped(club):
    before, file = club.settled(), club.host.directory / "archive" / file_name(club.first)
    with club.without_services():
        file.rename(aside := file.with_suffix(".aside"))
        refused = club.host.run("rebuild")
        aside.rename(file)
        assert refused.returncode == 1
        assert club.first in refused.stderr and "nothing was changed" in refused.stderr
        assert club.answers() == before

        file.rename(aside)
        club.rebuild(skip_damaged=True)
        aside.rename(file)
        assert ("game_over", club.first) not in inbox(club.players[0])
        club.rebuild()
        assert club.answers() == before


def test_lost_rated_results_are_found_again_in_order_of_time(club):
    before = club.settled()
    with club.without_services():
        club.host.redis.delete(results.RESULTS, results.RECORDED)
        club.delete_derived_keys()
        club.rebuild()
        assert club.answers() == before


def test_a_rebuild_rates_games_in_the_order_that_was_recorded(club):
    def rebuilt_from(entries):
        club.host.redis.delete(results.RESULTS)
        for _, fields in entries:
            club.host.redis.xadd(results.RESULTS, fields)
        club.rebuild()
        return club.answers()

    before, recorded = club.settled(), club.host.redis.xrange(results.RESULTS)
    with club.without_services():
        backwards, forwards = rebuilt_from(recorded[::-1]), rebuilt_from(recorded)
    assert backwards["/leaderboards/showdown"] != before["/leaderboards/showdown"]
    assert forwards == before


def test_running_services_rebuild_what_is_deleted_under_them(club):
    before = club.settled()
    club.delete_derived_keys()
    becomes(club.answers, before)
    table_id = showdown(club.players[:2])
    eventually(lambda: table_id in ids(club.players[0], "/tables", status="finished"))


def test_readers_never_see_a_rebuild_that_is_under_way_or_interrupted(club):
    before, generations = club.settled(), club.generations()

    def look_and_fail(history):
        assert club.answers() == before
        if history.tables >= 10:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        club.rebuild(look_and_fail)
    assert club.generations() > generations
    assert club.answers() == before
    club.rebuild()
    assert club.answers() == before
    assert len(club.generations()) == 3 and club.generations().isdisjoint(generations)


def test_a_rebuild_whose_draft_is_deleted_starts_again(club):
    before, deletions = club.settled(), [club.delete_derived_keys]
    with club.without_services():
        club.rebuild(lambda _: deletions and deletions.pop()())
        assert club.answers() == before


async def test_a_read_that_a_switch_overtakes_is_made_again(club):
    redis, seen = await connect(club.host.redis_url), []

    async def look(generation):
        seen.append(generation.name)
        if len(seen) == 1:
            await asyncio.to_thread(club.rebuild)
        return generation.name

    assert await generations.read(redis, "lobby", look) == seen[-1] != seen[0]
    await redis.close()


def test_two_rebuilds_at_once_while_games_go_on_count_each_game_once(club):
    pair, played, done = [club.host.player(name) for name in ("Di", "Ed")], [], threading.Event()

    def play():
        while len(played) < 5 or (len(played) < 40 and not done.is_set()):
            played.append(showdown(pair, (HIGH, LOW) if len(played) % 3 else (LOW, HIGH)))

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play)
        rebuilds = [pool.submit(lambda: [club.rebuild() for _ in range(2)]) for _ in range(2)]
        try:
            for one in rebuilds:
                one.result()
        finally:
            done.set()
        playing.result()

    def page():
        return pair[0].get(f"/players/{pair[0].player_id}")["games"]

    count = len(played)
    becomes(lambda: [(one["games"], one["rated_games"]) for one in page()], [(count, count)])
    becomes(lambda: ids(pair[0], f"/players/{pair[0].player_id}/tables"), played[::-1])
    live = club.settled(), page()
    club.rebuild()
    assert (club.answers(), page()) == live
