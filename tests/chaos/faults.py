"""The faults, and their seeded schedule. They overlap, but never at one process."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from redis import RedisError

from tests.support.proxy import REPLIES, REQUESTS
from tests.support.waiting import eventually
from turnstream.contracts.services import TOURNAMENTS
from turnstream.store import keys

REDIS, CLIENTS = "redis", "clients"
DIRECTOR = "director"
"""Whichever process of `tournaments` runs the newest tournament when the fault strikes."""

# Each kind's share of a schedule, and the range of its seconds. A lease lasts three.
KINDS = {
    "kill": (3, (0, 4)),
    "kill_director": (1, (0, 4)),
    "terminate": (2, (0, 1)),
    "freeze": (3, (1, 6)),
    "freeze_director": (1, (3, 6)),
    "delay_requests": (2, (1, 6)),
    "cut_from_redis": (2, (0.1, 1)),
    "cut_from_clients": (2, (0.1, 1)),
    "kill_redis": (1, (0, 1)),
    "freeze_redis": (1, (0.5, 4)),
    "repeat_moves": (2, (0, 0)),
}


class Fault(NamedTuple):
    at: float
    kind: str
    target: str
    seconds: float

    def __str__(self):
        return f"{self.at:6.1f} s  {self.kind} {self.target} for {self.seconds:.1f} s"


def schedule(count, seed, labels, gap=1.0):
    """Kinds are dealt from a shuffled deck, so that every twenty faults have them all."""
    chance, faults, deck, at, free_at = random.Random(seed), [], [], 0.0, {}
    gateways = [label for label in labels if label.startswith("gateway")]
    while len(faults) < count:
        if not deck:
            deck = [kind for kind, (share, _) in KINDS.items() for _ in range(share)]
            chance.shuffle(deck)
        kind = deck.pop()
        targets = {
            "cut_from_clients": gateways,
            "kill_director": [DIRECTOR],
            "freeze_director": [DIRECTOR],
            "kill_redis": [REDIS],
            "freeze_redis": [REDIS],
            "repeat_moves": [CLIENTS],
        }.get(kind, labels)
        at = max(at + chance.uniform(0, 2 * gap), min(free_at.get(one, 0) for one in targets))
        target = chance.choice([one for one in targets if free_at.get(one, 0) <= at])
        faults.append(Fault(at, kind, target, chance.uniform(*KINDS[kind][1])))
        free_at[target] = at + faults[-1].seconds + 0.5
    return faults


class Nemesis:
    """Each kind of fault is the method of that name, which returns once the fault is mended."""

    def __init__(self, stage, workload):
        self._stage = stage
        self._workload = workload

    def run(self, faults, tell=lambda fault: None):
        start = time.monotonic()
        with ThreadPoolExecutor(32) as threads:
            strikes = []
            for fault in faults:
                time.sleep(max(0, start + fault.at - time.monotonic()))
                tell(fault)
                strikes.append(threads.submit(self._strike, fault))
            for strike in strikes:
                strike.result()

    def _strike(self, fault):
        act = getattr(self, fault.kind)
        if fault.target == CLIENTS:
            act(random.Random(fault.at))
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

    def repeat_moves(self, chance):
        self._workload.repeat_moves(chance)
