import random
import signal

from tests.chaos import sabotage
from tests.chaos.checker import check_play
from tests.chaos.faults import KINDS, schedule
from tests.chaos.stage import SERVICES, labels_of
from tests.chaos.trial import run_trial
from tests.chaos.troubles import TROUBLES
from tests.chaos.workload import Workload
from tests.support.waiting import eventually
from turnstream.store import keys

LABELS = labels_of(SERVICES)


def test_a_seed_gives_one_schedule():
    assert schedule(100, 7, LABELS) == schedule(100, 7, LABELS) != schedule(100, 8, LABELS)


def test_nothing_is_lost_through_faults_of_every_kind(tmp_path):
    report = run_trial(tmp_path, schedule(20, 1, LABELS, 0.6), seed=1, tables_per_game=1, size=0.1)
    assert not report.violations, str(report)
    assert {fault.kind for fault in report.faults} == {*KINDS, *TROUBLES}
    assert report.history.contests
    attempts = [attempt for move in report.history.moves for attempt in move.attempts]
    assert any(attempt.unknown for attempt in attempts), "the faults reached the players"


def claims_broken_after_a_freeze(fleet, store, patches, long_enough):
    """A worker freezes in mid-game, another takes over, and the first wakes up."""
    fleet.settings["partitions"] = 1
    fleet.add("gateway")
    fleet.add("sessions")
    sleeper = fleet.add("dragon", patches)
    fleet.wait_until_ready()
    with Workload([fleet.url], rulesets=["dragon"] * 2, pause=0.02, bots=False) as workload:
        workload.wait_for_play()
        sleeper.send(signal.SIGSTOP)
        lease, successor = keys.lease(0, "dragon@2"), fleet.add("dragon", patches)
        eventually(lambda: b"-%d-" % successor.pid in (store.client.get(lease) or b""))
        workload.wait_for_play()
        sleeper.send(signal.SIGCONT)
        thawed = len(workload.history.moves)
        eventually(lambda: long_enough(workload.history.moves[thawed:]), 120)
        # With no fence, both may have tables in memory that are behind their logs.
        sleeper.stop()
        successor.stop()
        fleet.add("dragon")
        return {violation.claim for violation in check_play(workload.finish(), fleet)}


def test_the_fence_stops_a_worker_that_does_not_know_it_has_lost_its_lease(fleet, store):
    patches = [sabotage.cling_to_partitions]
    assert not claims_broken_after_a_freeze(fleet, store, patches, lambda moves: len(moves) > 60)


def test_the_checker_fails_without_the_fence(fleet, store):
    def several_refused(moves):
        sound = [move for move in moves if move.attempts and move.expected_version != 0]
        return sum(move.outcome == "refused" for move in sound) >= 5

    patches = [sabotage.cling_to_partitions, sabotage.remove_fence]
    broken = claims_broken_after_a_freeze(fleet, store, patches, several_refused)
    assert "refused" in broken, "the stale worker refuses moves that the other one makes"
    assert "audit" not in broken, "the expected version still keeps the logs whole"


def test_the_checker_fails_without_de_duplication(fleet):
    fleet.add("gateway")
    fleet.add("sessions")
    fleet.add("dragon", [sabotage.forget_idempotency_keys])
    fleet.wait_until_ready()
    with Workload([fleet.url], rulesets=["dragon"], pause=0.02, bots=False) as workload:
        workload.wait_for_play()
        workload.repeat_moves(random.Random(1))
        broken = {violation.claim for violation in check_play(workload.finish(), fleet)}
    assert "repeated" in broken
