"""Spectators share what is built for them, and never get what is a seat's."""

import asyncio
import gc
import json

import pytest

from tests.support import loads
from tests.support.playing import refusal, started_table
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.runtime.shared_reads import SharedReads


def seen(spectator):
    update = json.loads(spectator.last_update)
    return update["view"]["seat"], update["view"]["state"]["picks"]


async def test_a_crowd_gets_the_spectators_view_and_one_who_sits_down_their_own(lab, ada, bo, cy):
    table_id = ada.create_table("showdown", 3)
    bo.join(table_id)
    tokens = [ada.token, cy.token, *await loads.sign_up(lab.url, 8), *[None] * 8]
    async with loads.crowd(lab.url, table_id, tokens, 0.2, ("", "/chat")) as crowd:
        assert await crowd.has_seen(1)
        cy.join(table_id)
        ada.start(table_id)
        ada.move(table_id, {"type": "Pick", "n": 111})
        version = cy.move(table_id, {"type": "Pick", "n": 222})
        assert await crowd.has_seen(version)
        async with loads.crowd(lab.url, table_id, tokens) as latecomers:
            assert await latecomers.has_seen(version)
    expected = [(0, [111, None, 0]), (2, [0, None, 222]), *[(None, [0, None, 0])] * 16]
    for gathered in (crowd, latecomers):
        assert not gathered.errors
        assert sorted(map(seen, gathered.spectators), key=str) == expected
    for spectator in latecomers.spectators:
        events = json.loads(spectator.last_update)["events"]
        picked = [event["data"]["n"] for event in events if event["type"] == "Picked"]
        assert picked == [n for n in seen(spectator)[1] if n]


def test_a_shared_replay_or_view_is_never_another_reader_s_nor_out_of_date(lab, ada, bo, cy):
    table_id = started_table([ada, bo, cy], "showdown")
    readers = (ada, bo, lab.player("Di"), lab.client())

    def picks():
        replays = [one.get(f"/tables/{table_id}/replay")["moments"][-1]["view"] for one in readers]
        found = [view["state"]["picks"] for view in replays]
        assert found == [one.view(table_id)["state"]["picks"] for one in readers]
        return found

    ada.move(table_id, {"type": "Pick", "n": 111})
    assert picks() == [[111, None, None], *[[0, None, None]] * 3]
    bo.move(table_id, {"type": "Pick", "n": 222})
    assert picks() == [[111, 0, None], [0, 222, None], *[[0, 0, None]] * 2]


def test_tables_of_bots_alone_finish_though_nobody_watches(ada):
    tables = loads.bot_tables(ada, 2, "showdown", level="normal")
    eventually(lambda: all(ada.view(one)["result"] for one in tables), 120)
    assert [len(ada.view(one)["result"]["standings"]) for one in tables] == [3, 3]


async def test_those_who_come_during_a_read_share_the_next():
    reads, begun, gate = SharedReads(), [], asyncio.Event()

    async def read():
        begun.append(number := len(begun) + 1)
        await gate.wait()
        return number

    first = asyncio.create_task(reads.get("table", read))
    while not begun:
        await asyncio.sleep(0)
    others = asyncio.gather(*(reads.get("table", read) for _ in range(100)))
    await asyncio.sleep(0)
    gate.set()
    assert (await first, await others) == (1, [2] * 100)
    assert await reads.get("table", read) == 3


async def test_a_read_that_fails_after_its_callers_have_gone_logs_no_error(caplog):
    reads, gate = SharedReads(), asyncio.Event()

    async def read():
        await gate.wait()
        raise ConnectionError

    with pytest.raises(TimeoutError):
        await asyncio.wait_for(reads.get("table", read), 0.01)
    gate.set()
    await asyncio.sleep(0.01)
    gc.collect()
    assert not caplog.records


@pytest.fixture
def slow(tmp_path):
    with System(tmp_path, games="dragon", rate_limit=40) as system:
        system.up()
        yield system


def test_a_watch_past_the_rate_limit_is_served_later_unless_it_is_taken_back(slow):
    ada = slow.player("Ada")
    kept, dropped = (ada.create_table("dragon", 2) for _ in range(2))
    with ada.socket() as socket:
        # A review costs 500 requests, even of a game that has none, and so overdraws the allowance.
        assert refusal(ada.get, f"/tables/{kept}/review").code == "not_started"
        for frame in ("watch", dropped), ("unwatch", dropped), ("watch", kept):
            socket.send({"type": frame[0], "table_id": frame[1]})
        frames = [socket.receive("error", "update") for _ in range(3)]
    assert [(one.get("code"), one["table_id"]) for one in frames] == [
        ("rate_limited", dropped),
        ("rate_limited", kept),
        (None, kept),
    ]
    assert frames[-1]["view"]["seat"] == 0
