"""Renames and erasures reach the sockets that they concern, and no others."""

from contextlib import contextmanager

import msgspec
import pytest
import redis
from websockets.exceptions import ConnectionClosed

from tests.support.playing import started_table
from turnstream.contracts.envelopes import Delivery, NameChanged
from turnstream.store import keys


@contextmanager
def listening(lab, *tables, token=None, names=True):
    with lab.client().socket() as socket:
        socket.send({"type": "hello", "token": token, "names": names})
        for table in tables:
            socket.watch(table, after=lab.client().table(table)["version"])
            socket.receive("update")
        # Frames are taken in order, so this refusal shows that the hello has been taken.
        socket.send({"type": "nonsense"})
        socket.receive("error")
        yield socket


def rename(player, name):
    player.send("PATCH", "/me", json={"name": name})
    return {"type": "renamed", "player_id": player.player_id, "name": name}


def erased(player):
    return {"type": "renamed", "player_id": player.player_id, "name": None}


def test_a_watcher_hears_of_everyone_who_has_had_to_do_with_the_table(lab):
    organiser, early, replaced, seated, talker, newcomer, stranger = (
        lab.player() for _ in range(7)
    )
    table = organiser.create_table("tally", 2, sit=False)
    early.join(table)
    early.post(f"/tables/{table}/leave")
    replaced.join(table)
    seated.join(table)
    organiser.start(table)
    organiser.post(f"/tables/{table}/remove", seat=0)
    talker.post(f"/tables/{table}/chat", text="hello")
    with listening(lab, table) as socket:
        rename(stranger, "Unheard")
        for player in (organiser, early, replaced, seated, talker):
            assert rename(player, "Zoë") == socket.receive("renamed")
        newcomer.join(table)
        assert rename(newcomer, "Zoë") == socket.receive("renamed")


def test_a_socket_hears_once_and_only_if_it_has_asked(lab, ada, bo):
    tables = [started_table([ada, bo], "tally") for _ in range(2)]
    with (
        listening(lab, token=ada.token) as own,
        listening(lab, *tables, token=ada.token) as watcher,
        listening(lab, *tables, token=ada.token, names=False) as plain,
    ):
        for name in ("First", "Second"):
            assert rename(ada, name) == own.receive("renamed") == watcher.receive("renamed")
        said = bo.post(f"/tables/{tables[0]}/chat", text="hello")
        for socket in (watcher, plain):
            assert socket.receive("renamed", "chat").get("message") == said


def test_a_burst_of_renames_ends_with_the_last_name(lab, ada):
    with listening(lab, ada.create_table("tally", 2)) as socket:
        for number in range(30):
            rename(ada, str(number))
        heard = [int(socket.receive("renamed")["name"])]
        while heard[-1] != 29:
            heard.append(int(socket.receive("renamed")["name"]))
    assert heard == sorted(heard)
    assert len(heard) < 30


@pytest.mark.parametrize("by_operator", [False, True])
def test_an_erasure_reaches_the_player_and_the_tables_where_they_sat_or_chatted(
    lab, ada, bo, by_operator
):
    sat, chatted = bo.create_table("tally", 2), bo.create_table("tally", 2)
    ada.join(sat)
    ada.post(f"/tables/{chatted}/chat", text="hello")
    with redis.Redis.from_url(lab.redis_url) as stored:
        # These tables are more than one delivery holds.
        stored.sadd(keys.player_chats(ada.player_id), *(keys.new_table_id(2) for _ in range(1200)))
    with (
        listening(lab, token=ada.token) as own,
        listening(lab, sat) as one,
        listening(lab, chatted) as other,
    ):
        if by_operator:
            assert lab.run("players", "erase", ada.player_id).returncode == 0
        else:
            ada.send("DELETE", "/me")
        assert [socket.receive("renamed") for socket in (own, one, other)] == [erased(ada)] * 3
        with pytest.raises(ConnectionClosed):
            own.receive("renamed")


def test_a_gateway_of_release_0_1_0_passes_over_the_new_fields_of_a_delivery():
    old_delivery = msgspec.defstruct("OldDelivery", [("signed_out", str | None, None)])
    new = Delivery(signed_out="p1", new_token_digest="d", name_changed=NameChanged("p1", ["t"]))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(new), type=old_delivery).signed_out == "p1"
