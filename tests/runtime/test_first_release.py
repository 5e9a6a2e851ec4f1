"""Beside a process of release 0.1.0. `make upgrade-test` does the same with that release itself."""

import time

import msgspec
import pytest

from tests.support.playing import refusal
from tests.support.waiting import eventually
from turnstream.contracts import commands as c
from turnstream.contracts.api import RequestedSettings
from turnstream.contracts.tables import Head, Settings
from turnstream.runtime.first_release import WAITING, as_it_reads
from turnstream.store import keys

PLAN = c.Plan("dragon", 1, 2, {}, None, False)
HEAD = msgspec.msgpack.encode(Head(1, "sessions", 0, (), False))


@pytest.mark.parametrize(
    "command",
    [
        c.CreateTable(PLAN, Settings(auto_start=True)),
        c.CreateTable(PLAN, Settings(), kept_for=("p1",)),
        c.CreateTable(PLAN, Settings(), bots=("easy",)),
        c.AddBot("easy"),
        c.Join(seat=1),
        c.Resign(seat=1),
        c.Announce(b"{}", only=("p1",)),
        c.PauseClocks(True, seconds=60),
        c.ClaimWin(),
    ],
    ids=lambda command: type(command).__name__,
)
def test_a_command_that_it_would_misread_is_not_sent(command):
    assert as_it_reads(command) is None


def test_a_plain_table_is_asked_for_with_its_settings_alone():
    sent = msgspec.to_builtins(as_it_reads(c.CreateTable(PLAN, RequestedSettings(undo=True))))
    usual = {"public": True, "clock_seconds": None, "hot_seat": False, "rated": True}
    assert sent["settings"] == {**usual, "undo": True}


def test_workers_wait_until_its_last_process_has_gone(fleet, store):
    def running():
        return {member.split()[0].decode() for member in store.client.zrange(keys.MEMBERS, 0, -1)}

    old_worker, old_gateway = "sessions old-host-12-0a1b2c", "gateway old-host-13-0a1b2c"
    for_an_hour = 1000 * (time.time() + 3600)
    store.client.zadd(keys.MEMBERS, {old_worker: for_an_hour, old_gateway: for_an_hour})
    store.client.zadd(keys.MEMBERS, {"in-rust@1 its-own-14-0a1b2c": for_an_hour})
    for name in ("gateway", "dragon"):
        fleet.add(name)
    fleet.wait_until_ready(probe="/readyz/self")
    eventually(lambda: WAITING in running())
    impatient = fleet.player(patience=0)
    store.client.hset(keys.heads(0), table_id := "0-" + "a" * 16, HEAD)
    assert refusal(impatient.post, f"/tables/{table_id}/claim").code == "upgrading"
    store.client.hdel(keys.heads(0), table_id)

    store.client.zrem(keys.MEMBERS, old_worker)
    fleet.add("sessions")
    eventually(lambda: fleet.output().count("this worker waits") == 2)
    assert running() == {"gateway", "in-rust@1", WAITING}
    store.client.zrem(keys.MEMBERS, old_gateway)
    fleet.wait_until_ready()
    fleet.wait_for_game("dragon")
    assert fleet.player().create_table("dragon", 2, auto_start=True)
