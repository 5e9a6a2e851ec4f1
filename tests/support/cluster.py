"""A real Redis Cluster on loopback: three masters, each with a replica."""

import time
from contextlib import ExitStack

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot

from tests.support.servers import Server
from tests.support.waiting import eventually, free_port

PASSWORD = "cluster-secret"


class Cluster(ExitStack):
    def __init__(self, directory):
        super().__init__()
        self._directory = directory

    def __enter__(self):
        with ExitStack() as stack:
            self._start(stack)
            self.enter_context(stack.pop_all())
        return self

    def _start(self, stack):
        buses = [free_port() for _ in range(6)]
        self.nodes = [
            stack.enter_context(
                Server(
                    self._directory / f"node-{number}",
                    cluster_enabled="yes",
                    cluster_port=bus,
                    cluster_node_timeout=2000,
                    cluster_replica_validity_factor=0,
                    cluster_allow_replica_migration="no",
                    requirepass=PASSWORD,
                    masterauth=PASSWORD,
                )
            )
            for number, bus in enumerate(buses)
        ]
        self._ids = {node: node.call("CLUSTER", "MYID") for node in self.nodes}
        masters, replicas = self.nodes[:3], self.nodes[3:]
        for number, node in enumerate(masters):
            first, last = SLOTS * number // 3, SLOTS * (number + 1) // 3 - 1
            node.call("CLUSTER", "ADDSLOTSRANGE", first, last)
        for number, node in enumerate(self.nodes):
            node.call("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(self.nodes):
            for other, bus in zip(self.nodes[:number], buses, strict=False):
                node.call("CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        self._wait_for_agreement(nodes_per_shard=1)
        for master, replica in zip(masters, replicas, strict=True):
            replica.call("CLUSTER", "REPLICATE", self._ids[master])
        self.wait_until_whole()
        hosts = ",".join(f"127.0.0.1:{node.port}" for node in masters)
        self.url = f"redis://:{PASSWORD}@{hosts}"

    def _wait_for_agreement(self, nodes_per_shard):
        def agrees(node):
            known = node.call("CLUSTER", "NODES").decode()
            return (
                b"cluster_state:ok" in node.call("CLUSTER", "INFO")
                and all(one.decode() in known for one in self._ids.values())
                and known.count("slave") == 3 * (nodes_per_shard - 1)
                and "fail" not in known
            )

        eventually(lambda: all(map(agrees, self.nodes)), 90, "the cluster's agreement")

    def wait_until_whole(self):
        """Until every master has a replica with its data, and every node knows so."""
        self._wait_for_agreement(nodes_per_shard=2)
        eventually(lambda: sum(bool(self.replica_of(one)) for one in self.nodes) == 3, 90)

    def master_of(self, key):
        slot = key_slot(key.encode())

        def claimant():
            for node in filter(Server.is_master, self.nodes):
                for first, last, (_, port, *_), *_ in node.call("CLUSTER", "SLOTS"):
                    if first <= slot <= last and port == node.port:
                        return node
            return None

        return eventually(claimant, 90, f"a master for {key}")

    def replica_of(self, master):
        return next((one for one in self.nodes if one.running and one.follows(master)), None)

    def switch_over(self, key):
        """A planned failover: the master stays up, as a replica."""
        master = self.master_of(key)
        replica = self.replica_of(master)

        def promoted():
            if not replica.is_master():
                replica.call("CLUSTER", "FAILOVER")
                time.sleep(0.5)
            return replica.is_master()

        eventually(promoted, 90)
        self.wait_until_whole()

    def move_slot(self, key, pause=0):
        """Moves a key's slot to another master, key by key, as `redis-cli --cluster` does."""
        slot, source = key_slot(key.encode()), self.master_of(key)
        target, bystander = (one for one in self.nodes if one.is_master() and one is not source)
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", self._ids[source])
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", self._ids[target])

        def migrate(count):
            if names := source.call("CLUSTER", "GETKEYSINSLOT", slot, count):
                where = ("127.0.0.1", target.port, "", 0, 30_000)
                source.call("MIGRATE", *where, "AUTH", PASSWORD, "KEYS", *names)
            return names

        migrate(max(1, source.call("CLUSTER", "COUNTKEYSINSLOT", slot) // 2))
        time.sleep(pause)  # With the keys of one partition on two nodes.
        while migrate(10):
            pass
        for node in (target, source, bystander):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", self._ids[target])
        assert self.master_of(key) is target
