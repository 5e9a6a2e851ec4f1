"""What is stored for a player works on a cluster, is backed up and restored, and is erased."""

import gzip
import secrets

import pytest
import redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS

from tests.gateway.test_notes import READ, put
from tests.gateway.test_repeats import at_once
from tests.support.playing import refusal
from tests.support.servers import Server
from tests.support.system import System
from tests.support.waiting import eventually, free_port
from turnstream.store import keys


@pytest.fixture(scope="module")
def clustered(tmp_path_factory):
    """An invite-only host on a cluster of one node, which refuses scripts across hash slots."""
    directory = tmp_path_factory.mktemp("clustered")
    with Server(directory / "redis", cluster_enabled="yes", cluster_port=free_port()) as node:
        node.call("CLUSTER", "ADDSLOTSRANGE", 0, SLOTS - 1)
        eventually(lambda: b"cluster_state:ok" in node.call("CLUSTER", "INFO"))
        with System(directory, redis=node.url, invite_only="true", partitions=2) as system:
            system.up()
            yield system


def invitation(system, uses):
    return system.run("players", "invite", "--uses", uses).stdout.strip().partition("#invite=")[2]


def test_repeats_of_a_sign_up_use_one_invitation(clustered):
    visitor, invite = clustered.client(), invitation(clustered, 2)

    def sign_up(letter, invite=invite):
        return visitor.post("/players", name="Ada", invite=invite, retry_key=letter * 32)

    assert refusal(sign_up, "a", None).code == "invite_required"
    assert refusal(sign_up, "a", "wrong").code == "bad_invite"
    first, *repeats = at_once(lambda: sign_up("a"))
    assert repeats == [first] * 5
    assert sign_up("b") == sign_up("b") != first
    assert refusal(sign_up, "c").code == "bad_invite"
    assert sign_up("a") == first


def test_all_of_it_is_restored_from_a_backup_and_erased_with_the_player(
    clustered, redis_url, tmp_path
):
    sign_up_key, token_key, backup = secrets.token_hex(), secrets.token_hex(), tmp_path / "backup"
    invite = invitation(clustered, 2)
    sign_up = {"name": "Bo", "invite": invite, "retry_key": sign_up_key}
    bo = clustered.client().post("/players", **sign_up)
    old = clustered.client().sign_up("Ada", invite)
    renewed = old.post("/me/token", retry_key=token_key)
    ada = clustered.client(renewed["token"])
    table = clustered.client(bo["token"]).create_table("dragon", 2)
    notes, chat = f"/tables/{table}/notes", f"/tables/{table}/chat"
    written = put(ada, notes, text="watch the wall", seat_names=["Bo", "Cy"])
    said = ada.post(chat, "k", text="hello")
    put(ada, READ, up_to=1234)

    assert clustered.run("backup", backup).returncode == 0
    everything = gzip.decompress(backup.read_bytes())
    assert b"watch the wall" in everything
    for secret in (sign_up_key, token_key, bo["token"], old.token, ada.token):
        assert secret.rpartition(".")[2].encode() not in everything

    settings = {"redis": redis_url, "signing_key": clustered.env["TURNSTREAM_SIGNING_KEY"]}
    with System(tmp_path / "new", invite_only="true", **settings) as new:
        restored = new.run("restore", backup)
        assert restored.returncode == 0, restored.stderr
        new.up()
        ada = new.client(ada.token)
        assert (ada.get(notes), ada.get(READ)) == (written, {"up_to": 1234})
        assert ada.post(chat, "k", text="hello") == said
        assert new.client().post("/players", **sign_up) == bo
        assert new.client(old.token).post("/me/token", retry_key=token_key) == renewed
        with redis.Redis.from_url(redis_url) as stored:
            assert stored.ttl(keys.token_seed(old.player_id)) > 0

    with redis.Redis.from_url(clustered.redis_url) as stored:
        assert len(stored.keys(f"*{old.player_id}*")) == 5
        clustered.client(ada.token).send("DELETE", "/me")
        assert stored.keys(f"*{old.player_id}*") == []
        assert stored.xlen(keys.chat(table)) == 0
