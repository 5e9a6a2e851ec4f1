"""Whose slow job runs when. These tests check order and bounds, and never a time."""

import asyncio
import json
import os
from collections import Counter

import pytest

from tests.support.lab.labgames import SHOWDOWN
from tests.support.playing import started_table
from turnstream.contracts.commands import GetReplay, GetReview, Think
from turnstream.contracts.envelopes import Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.payers import payer_of, stranger_key
from turnstream.contracts.tables import Occupant
from turnstream.eventlog.logs import Logs
from turnstream.host.decider import RulesetDecider
from turnstream.host.pool import Pool, Processes, at_hand
from turnstream.host.shares import (
    QUICK_MOVES_PER_SECOND,
    WAITING_PER_PLAYER,
    FairQueue,
    JobClaim,
    Need,
    QuickMovePace,
)
from turnstream.runtime.turnstile import Turnstile
from turnstream.store.connection import connect

FRONT, BACK = True, False


def add(queue, payer, need, count=1, one_table=False):
    for number in range(count):
        table_id = f"{payer} {0 if one_table else number}"
        queue.add((payer, need, number), JobClaim(payer, need, table_id))


def start_all(queue):
    return dict(iter(queue.start_next, None))


@pytest.mark.parametrize("processes", [1, 2, 8])
@pytest.mark.parametrize("wanted", [Need.ANSWER, Need.MOVE])
@pytest.mark.parametrize("tables", [1, 3, 8])
def test_whatever_one_player_asks_for_another_s_job_starts_at_once(processes, wanted, tables):
    queue = FairQueue(processes)
    for need in Need:
        for number in range(8):
            queue.add((need, number), JobClaim("keen", need, str(number % tables)))
            start_all(queue)
    add(queue, "ada", wanted)
    assert start_all(queue) == {("ada", wanted, 0): FRONT}


def test_many_players_reviews_leave_the_front_half_free():
    queue = FairQueue(2)
    for number in range(20):
        add(queue, f"reader {number}", Need.STUDY)
    assert Counter(start_all(queue).values()) == {FRONT: 2, BACK: 2}
    add(queue, "ada", Need.MOVE)
    add(queue, "bo", Need.ANSWER)
    assert list(start_all(queue).values()) == [FRONT, FRONT]


@pytest.mark.parametrize(("reviews", "tables"), [(2, 0), (1, 40)])
def test_a_busy_player_s_reviews_all_run_at_the_back(reviews, tables):
    queue = FairQueue(2)
    add(queue, "keen", Need.MOVE, tables)
    add(queue, "keen", Need.STUDY, reviews)
    assert list(start_all(queue).values()) == [BACK, BACK]


def test_a_heavy_user_s_bots_think_at_the_back_but_their_own_hint_does_not():
    queue = FairQueue(2)
    add(queue, "keen", Need.MOVE, 40)
    assert list(start_all(queue).values()) == [BACK, BACK]
    add(queue, "keen", Need.ANSWER)
    assert start_all(queue) == {("keen", Need.ANSWER, 0): FRONT}
    assert queue.least_busy(["keen", "ada"]) == "ada"


def test_the_bots_of_one_table_think_side_by_side():
    queue = FairQueue(2)
    add(queue, "ada", Need.MOVE, 5, one_table=True)
    assert list(start_all(queue).values()) == [FRONT, FRONT]


def test_heavy_users_share_by_time_and_tables_that_nobody_attends_go_on():
    queue, seconds = FairQueue(1, clock=lambda: 0), {"slow": 3, "quick": 1, "left": 1}
    add(queue, "slow", Need.MOVE, 400)
    add(queue, "quick", Need.MOVE, 100)
    add(queue, "left", Need.UNATTENDED, 100)
    had = Counter()
    for _ in range(70):
        (job,) = start_all(queue)
        queue.finish(job, seconds[job[0]])
        had[job[0]] += seconds[job[0]]
    assert had == {"slow": 30, "quick": 30, "left": 30}


def test_tables_that_nobody_attends_keep_to_one_process_while_a_person_waits():
    queue = FairQueue(4)
    for number in range(10):
        add(queue, f"left {number}", Need.UNATTENDED)
    add(queue, "keen", Need.MOVE, 40)
    assert Counter(need for _, need, _ in start_all(queue)) == {Need.UNATTENDED: 1, Need.MOVE: 3}


def test_a_job_that_a_heavy_user_asked_for_first_runs_in_the_next_asker_s_turn():
    queue = FairQueue(1)
    add(queue, "keen", Need.ANSWER, 10)
    start_all(queue)
    queue.add(last := ("keen", Need.ANSWER, 9), JobClaim("ada", Need.ANSWER, "keen 9"))
    assert start_all(queue) == {last: FRONT}
    assert not queue.withdraw(last)


def test_only_the_player_with_too_much_waiting_is_refused():
    queue = FairQueue(1)
    with pytest.raises(Rejected, match="too much of your work"):
        add(queue, "keen", Need.STUDY, WAITING_PER_PLAYER[Need.STUDY] + 1)
    add(queue, "ada", Need.STUDY)
    assert start_all(queue)["ada", Need.STUDY, 0] is FRONT


def test_a_queue_that_heavy_users_have_filled_still_takes_a_player_s_first_job():
    queue = FairQueue(1)
    with pytest.raises(Rejected, match="too much work"):
        for number in range(100):
            add(queue, f"keen {number}", Need.MOVE, WAITING_PER_PLAYER[Need.MOVE])
    add(queue, "ada", Need.MOVE)
    assert start_all(queue)["ada", Need.MOVE, 0] is FRONT


class Clerk(Processes):
    """Notes whom each job is charged to, and runs it on the spot."""

    def __init__(self):
        super().__init__(1)
        self.claims = []

    async def run(self, job, claim, key, keep):
        self.claims.append(claim[:2])
        return job.function(SHOWDOWN, *await job.arguments())


async def test_who_pays_for_a_bot_and_that_a_waiting_replay_shows_nothing_later(lab, ada, bo, cy):
    table_id, clerk = started_table([ada, bo, cy], "showdown"), Clerk()
    ada.view(table_id)
    redis = await connect(lab.redis_url)
    decider = RulesetDecider(SHOWDOWN, Logs(redis), clerk)
    live = decider.open(await Logs(redis).read(table_id))

    def ask(query, player_id=None):
        return decider.consult(live, Request(1, table_id, player_id, "", "", query))

    waiting = ask(GetReplay(), ada.player_id)
    ada.move(table_id, {"type": "Pick", "n": 111})
    assert json.loads(await waiting)["moments"][-1]["version"] == live.table.version
    await redis.close()

    players, think = live.table.players, Think(2, "normal", live.table.version)
    for seat, watched in ((2, False), (0, False), (1, True), (1, False)):
        players[seat], live.watched = Occupant(players[seat].player_id, "normal", True), watched
        await ask(think)
    assert clerk.claims == [
        (ada.player_id, Need.ANSWER),
        (ada.player_id, Need.MOVE),
        (bo.player_id, Need.MOVE),
        (ada.player_id, Need.MOVE),
        (f"left by {ada.player_id}", Need.UNATTENDED),
    ]


def test_strangers_pay_by_address_if_their_gateway_tells_them_apart():
    def payer(key, player_id=None):
        return payer_of(Request(1, "0-a", player_id, key, "", GetReview()))

    here, there = stranger_key("192.0.2.1"), stranger_key("192.0.2.2")
    assert len({payer(here), payer(there), payer("c0ffee-1"), payer(here, "ada")}) == 4
    assert payer("c0ffee-1") == payer("c0ffee-2")
    assert "192.0.2.1" not in here


def test_quick_moves_are_spaced_out_for_each_player_apart():
    pace = QuickMovePace(clock=lambda: 0)
    delays = [pace.delay("keen") for _ in range(QUICK_MOVES_PER_SECOND + 1)]
    assert (delays[0], delays[-1], pace.delay("ada")) == (0, pytest.approx(1), 0)


async def test_senders_take_turns_at_a_turnstile():
    turnstile, order = Turnstile("files", per_sender=3, in_all=9), []

    async def go(sender):
        async with turnstile.turn(sender):
            order.append(sender)
            await asyncio.sleep(0)

    ends = await asyncio.gather(*map(go, ["keen"] * 4 + ["ada"]), return_exceptions=True)
    assert order == ["keen", "ada", "keen", "keen"]
    assert [type(end) for end in ends].count(Rejected) == 1


def read_pipe(_rules, path):
    return path.read_bytes()


def stamp(_rules):
    return b"%d %b" % (os.nice(0), os.urandom(8).hex().encode())


async def test_a_job_passes_a_heavy_user_s_that_never_end_and_its_askers_share_it(tmp_path):
    pool, pipe = Pool("dragon@2", 1), tmp_path / "never written"
    os.mkfifo(pipe)
    stuck = [
        asyncio.create_task(pool.run_for(JobClaim("keen", need, str(n)), read_pipe, at_hand(pipe)))
        for need in (Need.MOVE, Need.STUDY)
        for n in range(8)
    ]

    def ask(payer):
        return pool.run_for(JobClaim(payer, Need.ANSWER, "0-a"), stamp, at_hand(), 1, keep=True)

    try:
        async with asyncio.timeout(120):
            together = await asyncio.gather(ask("ada"), ask("bo"))
        assert together == [await ask("cy")] * 2
        assert int(together[0].split()[0]) == min(19, os.nice(0) + 10)
        assert not any(task.done() for task in stuck)
    finally:
        for task in stuck:
            task.cancel()
        pool.close()
