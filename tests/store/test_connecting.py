import asyncio
import signal

import pytest

from tests.support.servers import Certificates, Server
from tests.support.system import System
from turnstream.engine.errors import BadInput
from turnstream.store.connection import OUTAGE, connect
from turnstream.store.durability import risks
from turnstream.store.urls import read_address, without_password


async def risks_at(url, replica_acks=0):
    redis = await connect(url, replica_acks)
    try:
        return await risks(redis)
    finally:
        await redis.close()


async def refusal_of(url):
    with pytest.raises(BadInput) as caught:
        await connect(url)
    assert "hunter" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("url", "hosts", "master", "options"),
    [
        ("redis://db", [("db", 6379)], None, {}),
        ("redis://:p%2Fw@db:7000/2", [("db", 7000)], None, {"password": "p/w", "db": 2}),
        ("redis://a:1,[::1]:2", [("a", 1), ("::1", 2)], None, {}),
        ("redis+sentinel://a,b:9/games/3", [("a", 26379), ("b", 9)], "games", {"db": 3}),
        (
            "redis+sentinel://a/m?sentinel_password=s",
            [("a", 26379)],
            "m",
            {"sentinel_password": "s"},
        ),
    ],
)
def test_a_url_names_hosts_a_master_and_options(url, hosts, master, options):
    assert read_address(url) == (hosts, options, master)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("localhost:6379", "expected redis://"),
        ("http://:hunter@db", "expected redis://"),
        ("redis://:hunter/2@db", "percent-encoded"),
        ("redis://:hunter@db:port", "HOST:PORT"),
        ("redis://db:99999", "HOST:PORT"),
        ("redis://db/games", "must be a number"),
        ("redis+sentinel://:hunter@a,b", "master's name"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause_and_without_its_password(url, cause):
    with pytest.raises(BadInput, match=cause) as caught:
        read_address(url)
    assert "hunter" not in str(caught.value)


def test_no_password_is_shown_wherever_the_url_has_it():
    url = "rediss+sentinel://me:hunter@a:1,b:2/games?sentinel_password=hun@ter"
    assert without_password(url) == "rediss+sentinel://a:1,b:2/games"
    assert without_password("unix:///run/redis.sock?password=hunter") == "unix:///run/redis.sock"


async def test_tls_and_a_password_are_both_checked(tmp_path):
    tls, stranger = Certificates(tmp_path / "tls"), Certificates(tmp_path / "stranger")
    with Server(tmp_path / "redis", tls=tls, requirepass="hunter2") as server:
        host = f"127.0.0.1:{server.port}"
        assert await risks_at(f"rediss://:hunter2@{host}?{tls.query}") == []
        assert "user or password" in await refusal_of(f"rediss://:hunter3@{host}?{tls.query}")
        assert "user or password" in await refusal_of(f"rediss://{host}?{tls.query}")
        assert "CERTIFICATE" in await refusal_of(f"rediss://:hunter2@{host}?{stranger.query}")


async def test_a_server_that_cannot_be_the_one_meant_is_refused(store, tmp_path):
    assert "bad option" in await refusal_of(f"{store.url}?colour=red")
    assert "not a cluster" in await refusal_of(f"{store.url},127.0.0.1:{store.port}")
    with Server(tmp_path / "replica", [f"replicaof 127.0.0.1 {store.port}"]) as replica:
        assert "is a replica" in await refusal_of(replica.url)
    with Server(tmp_path / "sentinel", flags=["--sentinel"], appendonly="no") as sentinel:
        assert "is a sentinel" in await refusal_of(sentinel.url)


async def test_a_replica_that_a_sentinel_takes_for_the_master_is_not_used(store, tmp_path):
    watch = [f"sentinel monitor games 127.0.0.1 {store.port} 2"]
    with Server(tmp_path / "sentinel", watch, ["--sentinel"], appendonly="no") as sentinel:
        url = f"redis+sentinel://127.0.0.1:{sentinel.port}/games"
        assert await risks_at(url) == []
        store.call("REPLICAOF", "127.0.0.1", sentinel.port)
        assert "no master" in await refusal_of(url)


async def test_a_subscription_that_is_cut_behind_a_sentinel_is_an_outage(store, tmp_path):
    watch = [f"sentinel monitor games 127.0.0.1 {store.port} 2"]
    with Server(tmp_path / "sentinel", watch, ["--sentinel"], appendonly="no") as sentinel:
        redis = await connect(f"redis+sentinel://127.0.0.1:{sentinel.port}/games")
        messages = redis.listen("news")
        assert await anext(messages) is None
        store.call("CLIENT", "KILL", "TYPE", "pubsub")
        with pytest.raises(OUTAGE):
            await anext(messages)
        await redis.close()


@pytest.mark.parametrize(
    ("setting", "value", "warning"),
    [
        ("maxmemory-policy", "volatile-lru", "eviction policy volatile-lru"),
        ("appendonly", "no", "no append-only file"),
        ("appendfsync", "everysec", "appendfsync everysec"),
    ],
)
async def test_each_setting_that_can_lose_data_gets_a_warning(store, setting, value, warning):
    assert await risks_at(store.url) == []
    store.client.config_set(setting, value)
    (found,) = await risks_at(store.url)
    assert warning in found


async def test_missing_replicas_get_a_warning(store):
    (found,) = await risks_at(store.url, replica_acks=1)
    assert "0 of the 1 replicas" in found


async def test_a_user_who_may_not_read_the_settings_is_warned_of_what_shows(store):
    store.client.config_set("maxmemory-policy", "allkeys-lru", "appendfsync", "no")
    store.call("ACL", "SETUSER", "game", "on", ">secret", "~*", "+@all", "-config")
    url = store.url.replace("//", "//game:secret@")
    (found,) = await risks_at(url)
    assert "eviction" in found
    store.call("ACL", "SETUSER", "game", "-info")
    assert await risks_at(url) == []


def test_up_warns_once_and_runs_all_the_same(store, tmp_path):
    store.client.config_set("appendonly", "no")
    with System(tmp_path / "system", redis=store.url) as system:
        system.up()
        assert system.output().count("no append-only file") == 1


async def test_a_burst_of_commands_does_not_overrun_the_server_s_queue_of_connections(store):
    redis = await connect(f"unix://{store.socket}")
    await redis.client.set("asked for", "by all")
    store.popen.send_signal(signal.SIGSTOP)
    asyncio.get_running_loop().call_later(0.5, store.popen.send_signal, signal.SIGCONT)
    burst = (redis.client.get("asked for") for _ in range(1000))
    answers = await asyncio.gather(*burst, return_exceptions=True)
    await redis.close()
    assert set(map(str, answers)) == {"b'by all'"}
