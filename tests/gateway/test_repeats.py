"""Writes outside the logs can be repeated after a lost answer."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
import redis

from tests.support.playing import refusal
from turnstream.contracts import limits
from turnstream.players.records import digest_of
from turnstream.store import keys
from turnstream.store.commit import FIELD


@pytest.fixture
def key():
    return secrets.token_hex(16)


@pytest.fixture
def stored(lab):
    with redis.Redis.from_url(lab.redis_url) as client:
        yield client


def at_once(call, times=6):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda _: call(), range(times)))


def test_a_repeated_chat_message_is_posted_and_announced_once(ada, bo):
    table = ada.create_table("tally", 2)
    chat = f"/tables/{table}/chat"
    with bo.socket() as socket:
        socket.watch(table)
        socket.receive("update")
        first, *repeats = at_once(lambda: ada.post(chat, "k", text="hello"))
        assert repeats == [first] * 5
        assert ada.post(chat, "k", text="something else") == first
        others = [bo.post(chat, "k", text="hello"), ada.post(chat, "another", text="hello")]
        assert [socket.receive("chat")["message"] for _ in range(3)] == [first, *others]
    assert ada.get(chat)["items"] == [first, *others]


def test_a_message_keeps_the_mark_that_its_author_had_when_writing(ada, bo, cy):
    table = ada.create_table("tally", 2, sit=False)
    chat = f"/tables/{table}/chat"
    bo.join(table)
    for author in (ada, bo, cy):
        author.post(chat, "before", text="hello")
    cy.join(table)
    assert cy.post(chat, "before", text="hello")["spectator"] is True
    cy.post(chat, text="now I play")
    assert [one["spectator"] for one in ada.get(chat)["items"]] == [False, False, True, False]


def test_chat_is_stored_so_that_release_0_1_0_and_this_one_read_each_other(ada, stored):
    class OldLine(msgspec.Struct, array_like=True):
        player_id: str
        text: str

    table = ada.create_table("tally", 2)
    stored.xadd(keys.chat(table), {FIELD: msgspec.msgpack.encode(OldLine(ada.player_id, "old"))})
    ada.post(f"/tables/{table}/chat", text="new")
    assert [one["text"] for one in ada.get(f"/tables/{table}/chat")["items"]] == ["old", "new"]
    lines = [fields[FIELD] for _, fields in stored.xrange(keys.chat(table))]
    assert [msgspec.msgpack.decode(line, type=OldLine).text for line in lines] == ["old", "new"]


def test_a_repeated_sign_up_gives_the_same_player(lab, key):
    visitor = lab.client()
    first, *repeats = at_once(lambda: visitor.post("/players", name="Ada", retry_key=key))
    assert repeats == [first] * 5
    assert visitor.post("/players", name="Eve", retry_key=key) == first
    assert lab.client(first["token"]).get("/me") == {"player_id": first["player_id"], "name": "Ada"}
    assert visitor.post("/players", name="Ada", retry_key=key + "x") != first


@pytest.mark.parametrize("ending", [("POST", "/me/token"), ("DELETE", "/me")])
def test_a_sign_up_s_key_brings_back_neither_a_token_nor_a_player(lab, key, stored, ending):
    first = lab.client().post("/players", name="Ada", retry_key=key)
    player = lab.client(first["token"])
    player.send(*ending)
    then = stored.hgetall(keys.player(first["player_id"]))
    assert refusal(lab.client().post, "/players", name="Ada", retry_key=key).status == 401
    assert stored.hgetall(keys.player(first["player_id"])) == then
    assert refusal(player.send, *ending).status == 401


def test_a_key_is_worthless_once_its_seed_has_expired(lab, key, stored):
    first = lab.client().post("/players", name="Ada", retry_key=key)
    seed = keys.sign_up(digest_of(key))
    assert 0 < stored.ttl(seed) <= limits.SIGN_UP_RETRY_SECONDS
    stored.pexpire(seed, 0)
    later = lab.client().post("/players", name="Ada", retry_key=key)
    assert later["player_id"] != first["player_id"]

    player, seed = lab.client(first["token"]), keys.token_seed(first["player_id"])
    player.post("/me/token", retry_key=key)
    player.post("/me/token", retry_key=key)
    assert 0 < stored.ttl(seed) <= limits.NEW_TOKEN_RETRY_SECONDS
    stored.pexpire(seed, 0)
    assert refusal(player.post, "/me/token", retry_key=key).status == 401


@pytest.mark.parametrize("length", [31, 129])
def test_a_retry_key_of_the_wrong_length_is_refused(ada, length):
    assert refusal(ada.post, "/players", name="Bo", retry_key="k" * length).code == "malformed"
    assert refusal(ada.post, "/me/token", retry_key="k" * length).code == "malformed"


def test_a_repeated_request_for_a_token_gives_the_same_one_and_spares_its_sockets(lab, ada, key):
    table = ada.create_table("tally", 2)
    first, *repeats = at_once(lambda: ada.post("/me/token", retry_key=key))
    assert repeats == [first] * 5
    assert refusal(ada.get, "/me").status == 401
    renewed = lab.client(first["token"])
    with renewed.socket() as socket:
        socket.watch(table)
        socket.receive("update")
        assert ada.post("/me/token", retry_key=key) == first
        renewed.add_bot(table)
        assert socket.receive("update")["view"]["seat"] == 0


def test_neither_the_old_token_nor_the_key_is_of_use_alone(lab, ada, bo, key):
    new = ada.post("/me/token", retry_key=key)
    assert refusal(ada.post, "/me/token").status == 401
    assert refusal(ada.post, "/me/token", retry_key=key + "x").status == 401
    for token in (None, "nonsense", ada.player_id, f"{ada.player_id}.guess"):
        assert refusal(lab.client(token).post, "/me/token", retry_key=key).status == 401
    assert bo.post("/me/token", retry_key=key)["player_id"] == bo.player_id
    assert ada.post("/me/token", retry_key=key) == new


def test_a_later_token_ends_the_repeats_of_an_earlier_one(lab, ada, bo, key):
    second = lab.client(ada.post("/me/token", retry_key=key)["token"])
    assert second.post("/me/token", retry_key=key)["token"] != second.token
    assert refusal(ada.post, "/me/token", retry_key=key).status == 401

    bo.post("/me/token", retry_key=key)
    assert lab.run("players", "reissue", bo.player_id).returncode == 0
    assert refusal(bo.post, "/me/token", retry_key=key).status == 401
