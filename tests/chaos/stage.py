"""One Redis and two of every service, each behind proxies, restarted whenever one has ended."""

import threading
from collections import defaultdict
from contextlib import ExitStack

from tests.chaos.checker import Violation
from tests.support.fleet import BAD_INPUT, GAMES, Fleet
from tests.support.proxy import Proxy
from tests.support.servers import Server
from tests.support.waiting import eventually
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.runtime.partitions import share_of
from turnstream.runtime.service import DEFAULT_PARTITIONS
from turnstream.store import keys
from turnstream.store.leases import Roster

SERVICES = (*PLATFORM, *GAMES)


def labels_of(services):
    return [f"{name}-{number}" for name in services for number in (1, 2)]


class Place:
    """Where one process of a service runs, and each of its successors."""

    def __init__(self, stage, label):
        self._stage = stage
        self._label = label
        self._name = label.rpartition("-")[0]
        self.lock = threading.Lock()
        """Held by the fault that is at work here."""
        self.to_redis = stage.enter_context(Proxy(stage.redis.socket))
        self.from_clients = stage.enter_context(Proxy()) if self._name == "gateway" else None
        self.start()

    def start(self):
        url, stage = f"redis://127.0.0.1:{self.to_redis.port}", self._stage
        self.member = stage.fleet.add(self._name, stage.patches, self._label, redis=url)
        if self.from_clients:
            self.from_clients.target = self.member.port

    def restart_if_ended(self):
        if (status := self.member.process.exitcode) is None:
            return
        # A service that finds no Redis when it starts says so, and leaves it to its supervisor.
        last_words = self.member.output.read_text().splitlines()[-1:]
        if status != BAD_INPUT or "cannot reach Redis" not in str(last_words):
            self._stage.complain(f"{self._label} ended with status {status}: {last_words}")
        self.start()


class Stage(ExitStack):
    def __init__(self, directory, services=SERVICES, patches=()):
        super().__init__()
        self._directory = directory
        self._services = services
        self.patches = patches
        self._violations = []

    def __enter__(self):
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise
        return self

    def _set_up(self):
        # Rewritten often, so that Redis is also killed in the middle of that.
        redis = Server(self._directory / "redis", auto_aof_rewrite_min_size="4mb")
        self.redis = self.enter_context(redis)
        self.redis_files = self._directory / "redis"
        self.redis_lock = threading.Lock()
        fleet = Fleet(self._directory, f"unix://{redis.socket}", archive_after=2)
        self.fleet = self.enter_context(fleet)
        self.places = {label: Place(self, label) for label in labels_of(self._services)}
        gateways = [place.from_clients for place in self.places.values() if place.from_clients]
        self.urls = [f"http://127.0.0.1:{proxy.port}" for proxy in gateways]
        fleet.url = self.urls[0]
        self.wait_until_whole()
        closing = threading.Event()
        keeper = threading.Thread(target=self._keep, args=(closing,))
        keeper.start()
        self.callback(keeper.join)
        self.callback(closing.set)

    def _keep(self, closing):
        while not closing.wait(0.25):
            for place in self.places.values():
                if place.lock.acquire(blocking=False):
                    try:
                        place.restart_if_ended()
                    finally:
                        place.lock.release()

    def wait_until_whole(self):
        def all_present():
            members = str(self.redis.client.zrange(keys.MEMBERS, 0, -1))
            return all(f"-{place.member.pid}-" in members for place in self.places.values())

        eventually(all_present, 90, "a sign of life from every process")
        for url in self.urls:
            self.fleet.wait_until_ready(url)
        for game in set(self._services) & set(GAMES):
            self.fleet.wait_for_game(game)

    def wait_until_calm(self):
        """Until every partition is with the worker that is to keep it."""

        def lease_of(partition, service):
            return self.redis.client.get(keys.lease(partition, service)) or b""

        def settled():
            client, pids = self.redis.client, {place.member.pid for place in self.places.values()}
            listed = (one.decode().split() for one in client.zrange(keys.MEMBERS, 0, -1))
            members = [one for one in listed if int(one[1].split("-")[-2]) in pids]
            workers = defaultdict(list)
            for service, process in sorted(members):
                workers[service].append(process)
            roster = Roster(DEFAULT_PARTITIONS, workers)
            unsettled[:] = [
                (service, partition)
                for service, process in members
                if service != GATEWAY
                for partition in share_of(process, service, roster)
                if not lease_of(partition, service).endswith(process.encode())
            ]
            return not unsettled

        self.wait_until_whole()
        unsettled = ["the partitions to settle"]
        eventually(settled, 90, unsettled)

    def complain(self, detail, claim="services"):
        self._violations.append(Violation(claim, detail))

    def check_services(self):
        """No process crashed, hung on SIGTERM or logged an error."""
        lines = self.fleet.output().splitlines()
        errors = [line for line in lines if '"level": "error"' in line or "Traceback" in line]
        return [*self._violations, *(Violation("services", line) for line in errors)]
