"""Measures hand-over times and the bytes that a table takes: `python -m tests.bench.measure`."""

import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.fleet import Fleet
from tests.support.playing import next_turn, play, started_table
from tests.support.servers import Server
from tests.support.waiting import eventually
from turnstream.store import keys

ROUNDS = 10
TABLES = 4


def hand_over(fleet, store, number):
    """Seconds from the signal to a move acknowledged by the other worker."""
    players = [fleet.player("Ada"), fleet.player("Bo")]
    table_id = started_table(players)
    lease = keys.lease(keys.partition_of(table_id), "dragon@2")
    leases = [keys.lease(partition, "dragon@2") for partition in range(4)]

    def evenly_held():
        tokens = store.client.mget(leases)
        names = [token.split()[1] for token in tokens if token]
        return len(names) == 4 and names.count(names[0]) == 2

    fleet.add("dragon")
    eventually(evenly_held)
    player, view = next_turn(players, table_id)
    pid = int(store.client.get(lease).split(b"-")[-2])
    holder = next(member for member in fleet.members if member.pid == pid)
    began = time.monotonic()
    holder.send(number)
    while b"-%d-" % pid in (store.client.get(lease) or b""):
        time.sleep(0.005)
    player.move(table_id, view["legal"][0], view["version"])
    seconds = time.monotonic() - began
    holder.stop()
    return seconds


def stored_bytes(store):
    """Of the tables and all that is derived from them."""
    names = [*store.client.scan_iter("ts:{p[0-9]*"), *store.client.scan_iter("ts:derived:*")]
    return sum(store.client.memory_usage(name, samples=0) or 0 for name in names)


def table_sizes(fleet, store):
    players = [fleet.player(name) for name in ("Ada", "Bo", "Cy")]
    archive = Path(fleet.settings["archive"])

    def batch():
        """Bytes in Redis at each stage of some tables' life, counted from before it."""
        sessions = fleet.add("sessions")
        fleet.wait_until_ready()
        sizes, base = {}, stored_bytes(store)

        def note(stage):
            time.sleep(3)  # For the projections, and the trimming of the feeds.
            sizes[stage] = (stored_bytes(store) - base) // TABLES

        tables = [started_table(players) for _ in range(TABLES)]
        note("just dealt")
        moves = sum(len(play(players, table_id, 75)) for table_id in tables)
        note("after 75 moves")
        moves += sum(len(play(players, table_id)) for table_id in tables)
        note(f"finished, after {moves // TABLES} moves")
        sessions.stop()
        sessions = fleet.add("sessions", archive_after=0)
        eventually(lambda: not any(store.client.exists(keys.log(one)) for one in tables))
        note("archived")
        sessions.stop()
        return sizes

    batch()  # Pays for the keys that all tables share.
    for stage, size in batch().items():
        print(f"Redis, {stage}: {size} bytes")
    files = [file.stat().st_size for file in archive.rglob("*.gz")]
    print(f"The archive: {statistics.mean(files):.0f} bytes")


def main():
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as name, Server(Path(name) / "redis") as store:
        with Fleet(Path(name), store.url) as fleet:
            fleet.add_all("gateway", "sessions", "dragon")
            for number in (signal.SIGTERM, signal.SIGKILL):
                times = [hand_over(fleet, store, number) for _ in range(ROUNDS)]
                middle, most = statistics.median(times), max(times)
                print(f"{number.name}: median {middle:.2f} s, longest {most:.2f} s")
        store.client.flushall()
        with Fleet(Path(name), store.url) as fleet:
            for service in ("gateway", "dragon", "projections", "scoring", "notifications"):
                fleet.add(service)
            fleet.add_all("sessions")[0].stop()
            table_sizes(fleet, store)


if __name__ == "__main__":
    main()
