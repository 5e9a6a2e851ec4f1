"""Patches that break one safeguard each, for a worker to apply to itself before it starts."""

import os

from turnstream.runtime import partitions
from turnstream.store import commit, leases
from turnstream.store.connection import Script
from turnstream.writer.live import LiveTable


def commit_without(*checks):
    """The commit script, less the checks that answer "fenced" or "conflict"."""
    source = commit._COMMIT_EVEN_IF_FULL.source
    for check in checks:
        assert source.count(f"return '{check}'") == 1
        source = source.replace(f"return '{check}'", "")
    return Script(source)


def cling_to_partitions():
    """A worker never gives a partition up, and is never told that its lease has run out.

    That draws out the moment in which a thawed worker acts on a lease that it has lost. With the
    fence in place it does no harm.
    """
    share_of, renew, ever = partitions.share_of, leases.renew_all, set()

    def all_it_has_had(worker, service, roster):
        ever.update((service, partition) for partition in share_of(worker, service, roster))
        return {partition for name, partition in ever if name == service}

    async def always_renewed(redis, held):
        await renew(redis, held)
        return []

    partitions.share_of, leases.renew_all = all_it_has_had, always_renewed


def remove_fence():
    commit._COMMIT_EVEN_IF_FULL = commit_without("fenced")


def forget_idempotency_keys():
    LiveTable.first_answer = lambda *_: None


def die_at_a_write(after_it):
    """A worker ends at the first commit that adds to a log: just before it, or just after."""
    run = commit.Commit.run

    async def run_and_die(self, *arguments, **more):
        if "XADD" not in self._calls:
            return await run(self, *arguments, **more)
        if after_it:
            await run(self, *arguments, **more)
        os._exit(1)

    commit.Commit.run = run_and_die
