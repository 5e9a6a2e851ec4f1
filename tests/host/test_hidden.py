"""Nothing hidden reaches a reader who may not see it."""

import hashlib
import json

import pytest
import redis

from tests.support.playing import refusal, started_table

PICK = {"type": "Pick", "n": 333}


@pytest.fixture
def table(ada, bo):
    table_id = started_table([ada, bo], "showdown")
    ada.move(table_id, PICK)
    return table_id


def test_others_get_a_placeholder_and_no_payload(lab, ada, bo, table):
    assert [(event["type"], event["data"]) for event in ada.events(table)[-2:]] == [
        ("MoveMade", {"seat": 0, "move": PICK}),
        ("Picked", {"seat": 0, "n": 333}),
    ]
    for reader in (bo, lab.client()):
        events = reader.events(table)
        assert [event["version"] for event in events] == list(range(1, len(events) + 1))
        assert [(event["type"], event["data"]) for event in events[-2:]] == [
            ("MoveMade", {"seat": 0}),
            ("Hidden", {}),
        ]
        assert reader.view(table)["state"] == {"picks": [0, None]}
        last = reader.get(f"/tables/{table}/replay")["moments"][-1]
        assert (last["view"]["state"], last["events"]) == ({"picks": [0, None]}, events[-2:])
        with reader.socket() as socket:
            socket.watch(table)
            assert socket.receive("update")["events"] == events


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("view?seat=0", "hidden"),
        ("view?seat=0&at=5", "hidden"),
        ("view?face_up=true", "hidden"),
        ("replay?seat=0", "hidden"),
        ("replay?face_up=true", "hidden"),
        ("log", "game_not_over"),
        ("review", "game_not_over"),
    ],
)
def test_no_route_opens_another_seat_before_the_end(lab, bo, table, path, code):
    for reader in (bo, lab.client()):
        error = refusal(reader.send, "GET", f"/tables/{table}/{path}")
        assert (error.status, error.code) == (403, code)


def test_play_on_waits_for_the_end(bo, table):
    assert refusal(bo.post, f"/tables/{table}/play-on", version=7).code == "game_not_over"


def test_the_end_opens_moves_every_seat_and_the_secret(lab, bo, table):
    version, shown = bo.view(table)["version"], json.dumps(bo.table(table))
    bo.move(table, {"type": "Pick", "n": 111})

    assert {"version": version - 1, "type": "MoveMade", "data": {"seat": 0, "move": PICK}} in (
        bo.events(table)
    )
    assert bo.view(table, at=version)["state"] == {"picks": [0, None]}
    for eyes in ({"seat": 0}, {"face_up": True}):
        view = lab.client().get(f"/tables/{table}/view", at=version, **eyes)
        assert view["state"] == {"picks": [333, None]}
    secret = json.loads(bo.log(table).splitlines()[-1])["secret"]
    assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == json.loads(shown)["commitment"]
    assert secret not in shown + lab.output()


def test_tokens_are_stored_only_as_hashes(lab, ada, table):
    secret = ada.token.partition(".")[2].encode()
    with redis.Redis.from_url(lab.redis_url) as store:
        stored = store.hgetall(f"ts:{{player:{ada.player_id}}}")
    assert stored[b"name"] == b"Ada"
    assert not any(secret in value for value in stored.values())
    assert secret.decode() not in lab.output()
