import os

import httpx
import pytest
from moto.server import ThreadedMotoServer

from tests.support.fleet import Fleet
from tests.support.playing import play, refusal, started_table
from tests.support.proxy import Proxy
from tests.support.system import turnstream
from tests.support.waiting import eventually
from turnstream.engine.audit import audit_file
from turnstream.eventlog.archive import Archive, Archived, ArchiveUnavailable, file_name
from turnstream.eventlog.archive_backends import Directory
from turnstream.eventlog.logs import Logs
from turnstream.store import keys
from turnstream.store.connection import connect

GAME = "railways"
TABLE = Archived(1, "0-aaaaaaaaaaaaaaaa", 1, b"info", [(b"0-1", b"header"), (b"1-0", b"record")])


def in_redis(store, table_id):
    partition = keys.partition_of(table_id)
    return bool(
        store.client.exists(keys.log(table_id))
        or store.client.hexists(keys.infos(partition), table_id)
        or store.client.zscore(keys.ended(partition), table_id)
    )


def cancelled_table(player):
    table_id = player.create_table(GAME, 3)
    player.post(f"/tables/{table_id}/cancel")
    return table_id


def restart(fleet, **settings):
    """New processes, which have nothing in memory."""
    for member in fleet.members:
        member.stop()
    fleet.members.clear()
    fleet.settings.update(settings)
    fleet.add_all("gateway", "sessions", GAME)


def all_that_shows(client, table_id):
    path = f"/tables/{table_id}"
    with client.socket() as socket:
        socket.watch(table_id, 5)
        update = socket.receive("update")
    return {
        "table": {**client.table(table_id), "now": None},
        "view": client.view(table_id),
        "earlier": client.view(table_id, at=30),
        "events": client.events(table_id),
        "last events": client.events(table_id, after=update["version"] - 2),
        "replay": client.get(f"{path}/replay"),
        "log": client.log(table_id),
        "update": update,
    }


def test_a_finished_game_reads_the_same_from_the_archive(fleet, store):
    fleet.add_all("gateway", "sessions", GAME)
    players = [fleet.player(name) for name in ("Ada", "Bo", "Cy")]
    ada = players[0]
    running, table_id = started_table(players, GAME), started_table(players, GAME)
    mover = next(player for player in players if player.view(table_id)["legal"])
    move = mover.view(table_id)["legal"][0]
    first_answer = mover.move(table_id, move, key="first")
    play(players, table_id)
    before = all_that_shows(ada, table_id)
    assert in_redis(store, table_id)

    # The ruleset still has the table in memory, but not its history.
    next(member for member in fleet.members if member.name == "sessions").stop()
    fleet.add("sessions", archive_after=0)
    eventually(lambda: not in_redis(store, table_id))
    assert all_that_shows(ada, table_id) == before

    restart(fleet)
    assert all_that_shows(fleet.client(ada.token), table_id) == before
    assert audit_file(before["log"]).ok
    assert in_redis(store, running)
    mover = fleet.client(mover.token)
    assert mover.move(table_id, move, key="first") == first_answer
    assert refusal(mover.move, table_id, move).code == "game_over"
    assert mover.post(f"/tables/{table_id}/rematch")["status"] == "open"

    fleet.add("projections")
    assert fleet.run("rebuild").returncode == 0
    (listed,) = eventually(lambda: mover.get("/tables", status="finished")["items"])
    assert listed["result"] == before["table"]["result"]


def test_repeating_the_request_that_made_an_archived_table_does_not_make_it_again(fleet, store):
    fleet.settings["archive_after"] = 0
    fleet.add_all("gateway", "sessions", GAME)
    ada = fleet.player()
    table_id = ada.post("/tables", "once", ruleset=GAME, seats=3)["table_id"]
    ada.post(f"/tables/{table_id}/cancel")
    eventually(lambda: not in_redis(store, table_id))
    restart(fleet)
    again = fleet.client(ada.token).post("/tables", "once", ruleset=GAME, seats=3)
    assert (again["table_id"], again["status"]) == (table_id, "abandoned")


def test_a_bad_file_costs_its_own_table_a_503_and_nothing_else(fleet, store, tmp_path):
    fleet.settings.update(archive_after=0, partitions=1)
    fleet.add_all("gateway", "sessions", GAME)
    ada = fleet.player()
    tables = missing, damaged, swapped, hanging, sound = [cancelled_table(ada) for _ in range(5)]
    eventually(lambda: not any(in_redis(store, one) for one in tables))
    files = {one: tmp_path / "archive" / file_name(one) for one in tables}
    kept = files[missing].read_bytes()
    files[missing].unlink()
    files[damaged].write_bytes(files[damaged].read_bytes()[:-20])
    files[swapped].write_bytes(files[sound].read_bytes())
    files[hanging].unlink()
    os.mkfifo(files[hanging])  # Opening it blocks, as on a network disk that is gone.
    restart(fleet)
    ada, impatient = fleet.client(ada.token), fleet.client(ada.token, patience=0)
    lease = store.client.get(keys.lease(0, "sessions"))

    with ada.socket() as socket:
        socket.watch(hanging)
        socket.watch(sound)
        assert socket.receive("update", "error")["table_id"] == sound
        for table_id in (missing, damaged, swapped):
            for call in (impatient.table, impatient.view, impatient.log, impatient.join):
                error = refusal(call, table_id)
                assert (error.status, error.code) == (503, "archive_unavailable")
        assert socket.receive("update", "error")["code"] == "archive_unavailable"

    assert refusal(ada.view, "0-aaaaaaaaaaaaaaaa").code == "table_not_found"
    assert store.client.get(keys.lease(0, "sessions")) == lease
    files[missing].write_bytes(kept)
    assert ada.view(missing)["status"] == "abandoned"


def test_a_table_stays_in_redis_until_the_archive_can_be_written(fleet, store, tmp_path):
    (tmp_path / "archive").write_text("a file, where the directory should be")
    fleet.settings["archive_after"] = 0
    fleet.add_all("gateway", "sessions", GAME)
    ada = fleet.player()
    table_id = cancelled_table(ada)
    eventually(lambda: "cannot be archived" in fleet.output())
    assert in_redis(store, table_id)
    assert audit_file(ada.log(table_id)).ok

    # Being full is no reason for Redis to keep it.
    store.client.config_set("maxmemory", 1)
    (tmp_path / "archive").unlink()
    eventually(lambda: not in_redis(store, table_id))


async def test_a_file_that_reads_back_wrong_does_not_count_as_stored(tmp_path, monkeypatch):
    put = Directory.put
    monkeypatch.setattr(Directory, "put", lambda shelf, name, data: put(shelf, name, data[:-1]))
    with pytest.raises(OSError, match="damaged"):
        await Archive(str(tmp_path)).store(TABLE)


async def test_logs_with_no_archive_never_call_an_archived_table_missing(fleet, store):
    fleet.settings["archive_after"] = 0
    fleet.add_all("gateway", "sessions", GAME)
    ada = fleet.player()
    archived, live = cancelled_table(ada), ada.create_table(GAME, 3)
    eventually(lambda: not in_redis(store, archived))
    redis = await connect(store.url)
    logs = Logs(redis)
    for read in (logs.read, logs.header, logs.info):
        with pytest.raises(ArchiveUnavailable):
            await read(archived)
    assert list(await logs.infos([archived, live], partial=True)) == [live]
    assert (await logs.head(archived)).sealed
    await redis.close()


def test_tables_go_to_an_s3_bucket_and_outlast_its_outage(store, tmp_path):
    s3 = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    s3.start()
    port = s3.get_host_and_port()[1]
    httpx.put(f"http://127.0.0.1:{port}/games").raise_for_status()
    with Proxy(port) as proxy, Fleet(tmp_path, store.url, archive="s3://games/old") as fleet:
        fleet.settings["archive_after"] = 0
        fleet.variables = {
            "AWS_ENDPOINT": f"http://127.0.0.1:{proxy.port}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
        }
        fleet.add_all("gateway", "sessions", GAME)
        ada = fleet.player(patience=0)
        first, second = cancelled_table(ada), cancelled_table(ada)
        eventually(lambda: not (in_redis(store, first) or in_redis(store, second)))
        assert f"old/{file_name(first)}" in httpx.get(f"http://127.0.0.1:{port}/games").text
        assert audit_file(ada.log(first)).ok

        proxy.target = tmp_path / "nothing.sock"
        proxy.cut()
        third = cancelled_table(ada)
        assert refusal(ada.log, second).code == "archive_unavailable"
        eventually(lambda: "cannot be archived" in fleet.output())
        assert in_redis(store, third)

        proxy.target = port
        assert audit_file(ada.log(second)).ok
        eventually(lambda: not in_redis(store, third))
    s3.stop()


def test_an_archive_of_an_unknown_kind_is_refused_at_the_start(store):
    done = turnstream("service", "sessions", "--redis", store.url, "--archive", "ftp://host/x")
    assert done.returncode == 2
    assert "a directory or s3://BUCKET/PREFIX" in done.stderr
