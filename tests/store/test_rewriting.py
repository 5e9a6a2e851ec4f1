"""Erased data leaves Redis's own files."""

import pytest

from tests.notifications.receivers import Mailbox
from tests.support.cluster import Cluster
from tests.support.fleet import Fleet
from tests.support.servers import Server
from tests.support.storage_faults import files_holding
from tests.support.waiting import eventually
from turnstream.store import keys, rewriting
from turnstream.store.connection import connect

# Snapshots are on, as in a stock Redis. They are not compressed, so that they can be searched.
SEARCHABLE = {"save": "3600 1", "rdbcompression": "no"}


def test_an_erased_player_leaves_the_files_of_a_master_and_of_its_replica(tmp_path):
    files = tmp_path / "servers"
    with (
        Server(files / "master", **SEARCHABLE) as master,
        Server(files / "replica", [f"replicaof 127.0.0.1 {master.port}"], **SEARCHABLE) as replica,
        Fleet(tmp_path, master.url, partitions=1, rewrite_every=0) as fleet,
        Mailbox() as mailbox,
    ):
        fleet.settings.update(smtp_url=mailbox.url, mail_from="games@club.test")
        eventually(lambda: replica.follows(master))
        sessions, *_ = fleet.add_all("sessions", "gateway", "notifications", "dragon")
        leaver, stayer = fleet.player("Zebedee Quill"), fleet.player("Philippa Stays")
        table = stayer.create_table("dragon", 2)
        leaver.join(table)
        for author, text in ((stayer, "a kept word"), (leaver, "a regretted word")):
            author.post(f"/tables/{table}/chat", text=text)
        for player, address in ((leaver, "quill@mail.test"), (stayer, "dropped@mail.test")):
            player.send("PUT", "/me/email", json={"address": address})
            mailbox.wait_for(address, 1)
        master.call("WAIT", 1, 0)
        for server in (master, replica):
            server.call("SAVE")
        leaver.send("DELETE", "/me")
        stayer.send("DELETE", "/me/email")
        chat, expiry = (
            stayer.get(f"/tables/{table}/chat"),
            master.call("PEXPIRETIME", keys.chat(table)),
        )
        erased = ("Zebedee Quill", "a regretted word", "quill@mail.test", "dropped@mail.test")
        assert [len(files_holding(files, text)) for text in erased] == [4, 4, 4, 4]

        sessions.stop()
        fleet.add("sessions", rewrite_every=1)
        eventually(lambda: not any(files_holding(files, text) for text in erased))
        assert len(files_holding(files, "a kept word")) >= 4
        assert stayer.get(f"/tables/{table}/chat") == chat
        assert master.call("PEXPIRETIME", keys.chat(table)) == expiry


async def rewrite(url, period):
    redis = await connect(url)
    try:
        return await rewriting.rewrite_stale_files(redis, period), await rewriting.failures(redis)
    finally:
        await redis.close()


async def test_every_node_of_a_cluster_rewrites_its_files(tmp_path):
    with Cluster(tmp_path) as cluster:
        redis = await connect(cluster.url)
        for number in range(20):
            stream = f"ts:{{p{number}}}:chat:table"
            await redis.client.xadd(stream, {"m": "stays"})
            await redis.client.xdel(stream, await redis.client.xadd(stream, {"m": "Zebedee"}))
        await redis.close()
        eventually(lambda: len(files_holding(tmp_path, "Zebedee")) == 6)
        for node in cluster.nodes:
            node.client.config_set("rdbcompression", "no")
        assert await rewrite(cluster.url, 3600) == ([], [])
        eventually(lambda: not files_holding(tmp_path, "Zebedee"))


async def test_a_restart_neither_hastens_nor_puts_off_a_rewrite(store, tmp_path):
    await rewrite(store.url, 3600)
    store.client.set("ts:name", "Zebedee")
    store.client.delete("ts:name")
    store.kill()
    store.start()
    await rewrite(store.url, 3600)
    assert files_holding(tmp_path, "Zebedee")
    await rewrite(store.url, 0.001)
    assert not files_holding(tmp_path, "Zebedee")
    assert not list(tmp_path.rglob("dump.rdb"))


@pytest.mark.parametrize(
    ("line", "user"),
    [
        ('rename-command BGREWRITEAOF ""', ""),
        ("user game on >pw ~ts:* &ts:* +@all -@dangerous", "game:pw@"),
    ],
)
async def test_a_server_that_refuses_is_named_and_not_asked_again_at_once(tmp_path, line, user):
    with Server(tmp_path / "redis", [line]) as server:
        url = f"redis://{user}127.0.0.1:{server.port}"
        (failure,), noted = await rewrite(url, 3600)
        assert ("erased data may stay" in failure, noted) == (True, [failure])
        assert await rewrite(url, 3600) == ([], [failure])
