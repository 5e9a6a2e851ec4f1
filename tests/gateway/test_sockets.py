"""The WebSocket API."""

import json
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.lab import ADD_1, PASS
from tests.support.playing import play, refusal, started_table


def test_a_watcher_follows_a_table_from_its_making_to_its_end_with_no_gap(ada, bo):
    table = ada.create_table("tally", 2)
    updates = bo.updates(table)
    frames = [next(updates)]
    assert (frames[0]["view"]["status"], frames[0]["view"]["seat"]) == ("open", None)
    bo.join(table)
    ada.start(table)
    play([ada, bo], table)
    frames += updates

    versions = [event["version"] for frame in frames for event in frame["events"]]
    assert versions == list(range(1, frames[-1]["version"] + 1))
    assert frames[-1]["view"] == bo.view(table)
    assert all(frame["view"]["state"] for frame in frames if frame["view"]["status"] != "open")
    logged = {
        line.get("version"): line.get("hash")
        for line in map(json.loads, bo.log(table).splitlines())
    }
    assert all(frame["hash"] == logged[frame["version"]] for frame in frames)


def test_one_socket_moves_at_several_tables(ada, bo):
    tables = [started_table([ada, bo], "tally") for _ in range(3)]
    with ada.socket() as socket, bo.socket() as opponent:
        for table in tables:
            version = ada.view(table)["version"]
            opponent.watch(table, after=version)
            assert opponent.receive("update")["events"] == []
            for _ in range(2):
                socket.move(table, PASS, version, key="same")
                assert socket.receive("ack") == {
                    "type": "ack",
                    "id": "same",
                    "version": version + 2,
                }
            update = opponent.receive("update")
            assert (update["table_id"], update["view"]) == (table, bo.view(table))
            assert [event["type"] for event in update["events"]] == ["MoveMade", "Passed"]
        assert opponent.receive("heartbeat")["versions"] == dict.fromkeys(tables, version + 2)


def test_moves_sent_without_waiting_keep_their_order(ada, bo):
    table = started_table([ada, bo], "tally")
    with ada.socket() as socket:
        keys = [socket.move(table, move) for move in (*[ADD_1] * 20, PASS)]
        assert [socket.receive("ack", "error")["id"] for _ in keys] == keys
    assert ada.view(table)["state"] == {"totals": [20, 0], "turns": 1}


def test_each_bad_frame_gets_its_error_and_the_socket_lives_on(lab, ada, bo):
    table = started_table([ada, bo], "tally")
    move = {"type": "move", "id": "m", "table_id": table, "move": ADD_1}
    deep = json.loads("[" * 40 + "]" * 40)
    expected = [
        ([], None, "malformed"),
        ({"type": "dance", "id": "d"}, "d", "malformed"),
        ({**move, "move": 5}, "m", "malformed_move"),
        ({**move, "move": deep}, "m", "too_deep"),
        ({**move, "move": {"type": "Add", "n": 9}}, "m", "illegal_move"),
        ({**move, "expected_version": 1}, "m", "stale"),
        ({**move, "table_id": "nowhere"}, "m", "table_not_found"),
        ({"type": "watch", "table_id": "nowhere"}, None, "table_not_found"),
        ({"type": "hello", "token": bo.token}, None, "late_hello"),
    ]
    with ada.socket() as socket:
        for frame, frame_id, code in expected:
            socket.send(frame)
            error = socket.receive("error", "ack")
            assert (error["id"], error["code"]) == (frame_id, code)
        socket.send(move)
        assert socket.receive("error", "ack")["type"] == "ack"
    with lab.client().socket() as socket:
        socket.send(move)
        assert socket.receive("error")["code"] == "unauthorized"


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive("nothing of this type")
    return closed.value.rcvd.code


def test_a_frame_past_the_limit_closes_the_socket(ada):
    with ada.socket() as socket:
        socket.send("x" * 20_000)
        assert closing_code(socket) == 1009


def test_a_new_token_ends_the_old_one_and_its_sockets(lab, ada):
    with ada.socket() as socket:
        socket.watch(ada.create_table("tally", 2))
        socket.receive("update")
        token = ada.post("/me/token")["token"]
        assert closing_code(socket) == 4401
    assert refusal(ada.get, "/me").status == 401
    assert lab.client(token).get("/me") == {"player_id": ada.player_id, "name": "Ada"}
    with ada.socket() as socket:
        assert socket.receive()["code"] == "unauthorized"
        assert closing_code(socket) == 4401


def test_chat_reaches_watchers_and_goes_with_its_author(lab, ada, bo):
    table = started_table([ada, bo], "showdown")
    play([ada, bo], table)
    log = bo.log(table)
    with lab.client().socket() as socket:
        socket.watch(table)
        socket.receive("update")
        said = ada.post(f"/tables/{table}/chat", text=" <b>good</b>\n game ")
        assert socket.receive("chat")["message"] == said
    assert (said["name"], said["text"]) == ("Ada", "<b>good</b> game")
    bo.post(f"/tables/{table}/chat", text="thanks")

    ada.send("DELETE", "/me")
    assert [message["text"] for message in bo.get(f"/tables/{table}/chat")["items"]] == ["thanks"]
    assert bo.table(table)["names"] == [None, "Bo"]
    assert bo.log(table) == log


@contextmanager
def raw_socket(player, query):
    """A socket whose library offers compression, as a browser does."""
    with connect(f"ws{player.url.removeprefix('http')}/api/v1/ws{query}") as socket:
        socket.send(json.dumps({"type": "hello", "token": player.token}))
        yield socket


def test_only_a_socket_that_asks_is_compressed_and_it_gets_the_same_updates(ada, bo):
    table = started_table([ada, bo], "tally")
    with raw_socket(ada, "") as plain, raw_socket(ada, "?compress=true") as packed:
        assert (len(plain.protocol.extensions), len(packed.protocol.extensions)) == (0, 1)

        def next_update(socket):
            return next(text for text in socket if json.loads(text)["type"] == "update")

        for socket in (plain, packed):
            socket.send(json.dumps({"type": "watch", "table_id": table}))
        for key in range(3):
            assert next_update(packed) == next_update(plain)
            packed.send(json.dumps({"type": "move", "id": key, "table_id": table, "move": ADD_1}))
        assert json.loads(next_update(packed))["view"]["state"]["totals"] == [3, 0]


def test_a_compressed_frame_is_held_to_the_limit_once_unpacked(ada):
    with raw_socket(ada, "?compress=true") as socket:
        socket.send(" " * 1_000_000)
        with pytest.raises(ConnectionClosed) as caught:
            list(socket)
    assert caught.value.rcvd.code == 1009
