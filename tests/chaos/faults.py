"""The faults, and their seeded schedule. They overlap, but never at one process."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import TimeoutExpired
from typing import NamedTuple

from redis import RedisError

from tests.chaos.troubles import TROUBLES
from tests.support.proxy import REPLIES, REQUESTS
from tests.support.storage_faults import fill_disk, fill_redis, free_redis, zero_tail
from tests.support.waiting import eventually
from turnstream.cli.embedded.append_only_file import set_torn_tail_aside
from turnstream.contracts.services import TOURNAMENTS
from turnstream.store import keys

REDIS, CLIENTS = "redis", "clients"
DIRECTOR = "director"
"""Whichever process of `tournaments` runs the newest tournament when the fault strikes."""

ALONE = "alone"
"""The target of a trouble, for which all other faults wait."""

# Each kind's share of a schedule, and the range of its seconds. A lease lasts three.
KINDS = {
    "kill": (13, (0, 4)),
    "kill_director": (4, (0, 4)),
    "terminate": (9, (0, 1)),
    "freeze": (13, (1, 6)),
    "freeze_director": (4, (3, 6)),
    "delay_requests": (9, (1, 6)),
    "cut_from_redis": (9, (0.1, 1)),
    "cut_from_clients": (9, (0.1, 1)),
    "kill_redis": (3, (0, 1)),
    "freeze_redis": (3, (0.5, 4)),
    "power_cut": (2, (0, 1)),
    "full_disk": (2, (0.5, 2)),
    "full_redis": (3, (1, 4)),
    "crowd": (3, (1, 4)),
    "repeat_moves": (9, (0, 0)),
}
_AT_REDIS = ("kill_redis", "freeze_redis", "power_cut", "full_disk", "full_redis")


class Fault(NamedTuple):
    at: float
    kind: str
    target: str
    seconds: float

    def __str__(self):
        if self.target == ALONE:
            return f"{self.at:6.1f} s  {self.kind}, alone"
        return f"{self.at:6.1f} s  {self.kind} {self.target} for {self.seconds:.1f} s"


def schedule(count, seed, labels, gap=0.8):
    """Kinds are dealt from a shuffled deck of a hundred, which ends with each of the troubles.

    A schedule that is shorter than that deck gets one of each kind first.
    """
    chance, faults, deck, at, free_at = random.Random(seed), [], [], 0.0, {}
    gateways = [label for label in labels if label.startswith("gateway")]
    while len(faults) < count:
        if not deck:
            is_short = count < 100 and not faults
            deck = [kind for kind, (share, _) in KINDS.items() for _ in range(is_short or share)]
            deck = [*TROUBLES, *chance.sample(deck, len(deck))]
        kind = deck.pop()
        if kind in TROUBLES:
            faults.append(Fault(at, kind, ALONE, 0))
            free_at.clear()
            continue
        targets = {
            "cut_from_clients": gateways,
            "kill_director": [DIRECTOR],
            "freeze_director": [DIRECTOR],
            "crowd": [CLIENTS],
            "repeat_moves": [CLIENTS],
            **dict.fromkeys(_AT_REDIS, (REDIS,)),
        }.get(kind, labels)
        at = max(at + chance.uniform(0, 2 * gap), min(free_at.get(one, 0) for one in targets))
        target = chance.choice([one for one in targets if free_at.get(one, 0) <= at])
        faults.append(Fault(at, kind, target, chance.uniform(*KINDS[kind][1])))
        free_at[target] = at + faults[-1].seconds + 0.5
    return faults


class Nemesis:
    """Each kind of fault is the method of that name, which returns once the fault is mended."""

    def __init__(self, stage, workload, troubles):
        self._stage = stage
        self._workload = workload
        self._troubles = troubles

    def run(self, faults, tell=lambda fault: None):
        start = time.monotonic()
        with ThreadPoolExecutor(32) as threads:
            strikes = []
            for fault in faults:
                time.sleep(max(0, start + fault.at - time.monotonic()))
                tell(fault)
                if fault.target != ALONE:
                    strikes.append(threads.submit(self._strike, fault))
                    continue
                while strikes:
                    strikes.pop().result()
                self._troubles.undergo(fault.kind)
                start = time.monotonic() - fault.at  # The schedule's clock has stood still.
            for strike in strikes:
                strike.result()

    def _strike(self, fault):
        act = getattr(self, fault.kind)
        if fault.target == CLIENTS:
            act(random.Random(fault.at), fault.seconds)
        elif fault.target == REDIS:
            with self._stage.redis_lock:
                act(self._stage.redis, fault.seconds)
        else:
            is_director = fault.target == DIRECTOR
            place = self._director() if is_director else self._stage.places[fault.target]
            with place.lock:
                place.restart_if_ended()
                act(place, fault.seconds)

    def _director(self):
        contests = eventually(lambda: self._workload.history.contests, 120, "a tournament")
        lease = keys.lease(keys.partition_of(contests[-1].tournament_id), TOURNAMENTS)

        def holder():
            with suppress(RedisError):
                token, places = self._stage.redis.client.get(lease), self._stage.places.values()
                return next((p for p in places if b"-%d-" % p.member.pid in (token or b"")), None)

        return eventually(holder, 120, "a worker that runs the tournament")

    def kill(self, place, seconds):
        place.member.kill()
        time.sleep(seconds)
        place.start()

    def terminate(self, place, seconds):
        if place.member.stop() is None:
            self._stage.complain(f"{place.member.name} did not end on SIGTERM")
        time.sleep(seconds)
        place.start()

    def freeze(self, place, seconds):
        place.member.send(signal.SIGSTOP)
        time.sleep(seconds)
        place.member.send(signal.SIGCONT)

    kill_director, freeze_director = kill, freeze

    def delay_requests(self, place, seconds):
        """A commit that was sent under a lease reaches Redis when another worker has it."""
        with place.to_redis.holding(REQUESTS):
            time.sleep(seconds)

    def cut_from_redis(self, place, seconds):
        self._cut(place.to_redis, seconds)

    def cut_from_clients(self, place, seconds):
        self._cut(place.from_clients, seconds)

    def _cut(self, proxy, seconds):
        """Answers are held back first, so that some writes happen and are never confirmed."""
        with proxy.holding(REPLIES):
            time.sleep(seconds)
            proxy.cut()

    def kill_redis(self, redis, seconds):
        redis.kill()
        time.sleep(seconds)
        redis.start()

    def freeze_redis(self, redis, seconds):
        redis.popen.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        redis.popen.send_signal(signal.SIGCONT)

    def power_cut(self, redis, seconds):
        redis.kill()
        zero_tail(self._stage.redis_files, torn=b"*3\r\n$3\r\nSET\r\n$40\r\nts:")
        self._start_as_up_would(redis, seconds)

    def full_disk(self, redis, seconds):
        fill_disk([redis.popen.pid], self._stage.redis_files)
        with suppress(TimeoutExpired):  # It ends at its next write, unless it starts a new file.
            redis.popen.wait(5)
        redis.kill()
        self._start_as_up_would(redis, seconds)

    def _start_as_up_would(self, redis, seconds):
        time.sleep(seconds)
        set_torn_tail_aside(self._stage.redis_files)
        redis.start()

    def full_redis(self, redis, seconds):
        fill_redis(redis.client)
        time.sleep(seconds)
        free_redis(redis.client)

    def crowd(self, chance, seconds):
        gateway = self._stage.places[f"gateway-{chance.choice((1, 2))}"].member.url
        with self._troubles.crowd(gateway, 100):
            time.sleep(seconds)

    def repeat_moves(self, chance, _seconds):
        self._workload.repeat_moves(chance)
