"""Deleting messages, shutting spectators out, blocking and reporting."""

import json
from contextlib import ExitStack, contextmanager

from tests.moderation.doing import block, heard, recorded, rename, report, reports_about, say
from tests.support.playing import refusal, started_table
from tests.support.showdowns import showdown
from tests.support.waiting import eventually
from turnstream.client.socket import Socket
from turnstream.contracts.moderation import OPEN_REPORTS_PER_PLAYER


@contextmanager
def watching(lab, table_id, *players, names=True):
    with ExitStack() as stack:
        sockets = [stack.enter_context(Socket(lab.url)) for _ in players]
        for socket, player in zip(sockets, players, strict=True):
            socket.send({"type": "hello", "token": player.token, "names": names})
            socket.watch(table_id)
            socket.receive("update")
        yield sockets


def next_text(socket):
    return socket.receive("chat")["message"]["text"]


def set_access(player, table_id, spectators):
    player.send("PUT", f"/tables/{table_id}/chat/access", json={"spectators": spectators})


def test_deleted_messages_vanish_and_a_moderator_is_marked(lab, mo, ada):
    table_id, troll = ada.create_table("showdown", 2), lab.player("Moderator")
    say(ada, table_id, "Hello")
    first, *others = (say(troll, table_id, f"Insult {n}")["id"] for n in range(3))
    with (
        watching(lab, table_id, ada) as (page,),
        watching(lab, table_id, ada, names=False) as (old,),
    ):
        mo.send("DELETE", f"/tables/{table_id}/chat/{first}")
        assert page.receive("chat_deleted")["message_ids"] == [first]
        mo.send("DELETE", f"/tables/{table_id}/chat/by/{troll.player_id}")
        assert page.receive("chat_deleted")["message_ids"] == others
        say(mo, table_id, "Enough")
        assert old.receive("chat", "chat_deleted")["message"]["moderator"]
    say(troll, table_id, "Sorry")
    marks = [
        (one["text"], one["moderator"]) for one in ada.get(f"/tables/{table_id}/chat")["items"]
    ]
    assert marks == [("Hello", False), ("Enough", True), ("Sorry", False)]
    assert recorded(mo, player_id=troll.player_id, count=2) == ["messages_deleted"]


def test_the_person_in_charge_shuts_spectators_out_in_mid_game(lab, mo, ada, bo, cy):
    table_id = started_table([ada, bo], "showdown")
    say(cy, table_id, "Pick the high one")
    assert refusal(set_access, bo, table_id, False).code == "not_creator"
    with watching(lab, table_id, bo, cy, lab.client()) as (player, *spectators):
        set_access(ada, table_id, False)
        for outsider in (cy, lab.client()):
            assert refusal(heard, outsider, table_id).code == "chat_closed"
        assert refusal(say, cy, table_id, "Let me in").code == "chat_closed"
        say(ada, table_id, "At last")
        assert next_text(player) == heard(mo, table_id)[-1] == "At last"
        set_access(mo, table_id, True)
        say(ada, table_id, "Welcome back")
        for socket in spectators:
            assert socket.receive("chat_access")["spectators"] is False
            assert next_text(socket) == "Welcome back"
    assert recorded(mo, table_id=table_id) == ["spectators_let_in"]


def test_at_a_tournaments_table_each_player_may_shut_spectators_out(ada, bo, cy):
    made = cy.post("/tournaments", name="Cup", ruleset="showdown", seats=2, rounds=1)
    path = f"/tournaments/{made['tournament_id']}"
    block(ada, bo)
    ada.post(f"{path}/join"), bo.post(f"{path}/join"), cy.post(f"{path}/start")
    tables = eventually(lambda: ada.get("/me/tables")["items"])
    set_access(bo, tables[0]["table_id"], False)
    assert ada.get(f"/tables/{tables[0]['table_id']}/chat")["spectators"] is False


def test_a_block_hides_messages_from_the_blocker_alone(lab, mo, ada, bo, cy):
    table_id = started_table([ada, bo], "showdown")
    say(bo, table_id, "Before")
    block(ada, bo), block(ada, mo)
    assert [one["name"] for one in ada.get("/me/moderation")["blocked"]] == ["Bo", "Mo"]
    with watching(lab, table_id, ada, bo, lab.client()) as (blocker, *others):
        say(bo, table_id, "After")
        assert [next_text(socket) for socket in others] == ["After", "After"]
        say(mo, table_id, "A warning")
        assert next_text(blocker) == "A warning"
    assert heard(ada, table_id) == ["A warning"]
    block(ada, bo, "DELETE")
    assert heard(ada, table_id) == heard(cy, table_id) == ["Before", "After", "A warning"]
    assert refusal(block, ada, ada).status == 422


def test_a_blocked_player_gets_no_seat_and_offers_no_rematch(ada, bo, cy):
    played, shared = showdown([ada, bo]), ada.create_table("showdown", 3)
    bo.join(shared)
    block(ada, bo)
    organised, visited = ada.create_table("showdown", 2, sit=False), cy.create_table("showdown", 3)
    ada.join(visited)
    for table_id in (organised, visited):
        assert refusal(bo.join, table_id).code == "blocked"
    assert refusal(bo.post, f"/tables/{played}/rematch").code == "blocked"
    assert ada.table(played)["rematch"] is None
    assert bo.join(shared) == 1
    block(ada, bo, "DELETE")
    assert bo.join(organised) == 0


def test_a_report_keeps_its_evidence_and_opens_a_closed_chat_until_it_is_closed(mo, ada, bo, cy):
    table_id = showdown([ada, bo], public=False)
    about = {"table_id": table_id, "message_id": say(bo, table_id, "An insult")["id"]}
    assert refusal(heard, mo, table_id).code == "chat_closed"
    assert refusal(report, cy, bo, **about).code == "chat_closed"
    assert refusal(report, ada, cy, **about).status == 404
    for _ in range(2):
        report(ada, bo, note="Again and again", **about)
    assert heard(mo, table_id) == ["An insult"]
    rename(bo, "Angel")
    mo.send("DELETE", f"/tables/{table_id}/chat/{about['message_id']}")

    (filed,) = reports_about(mo, bo)
    assert [filed[key] for key in ("name", "text", "note")] == [
        "Bo",
        "An insult",
        "Again and again",
    ]
    download = bo.get("/me/data")["moderation"]
    assert [one["text"] for one in download["reports_received"]] == ["An insult"]
    assert not any(secret in json.dumps(download) for secret in (ada.player_id, "Again"))
    mo.send("DELETE", f"/moderation/reports/{filed['report_id']}")
    assert reports_about(mo, bo) == []
    assert refusal(heard, mo, table_id).code == "chat_closed"


def test_a_report_about_a_moderator_is_for_the_others(moderators, ada):
    mo, other = moderators
    report(ada, mo)
    (filed,) = reports_about(other, mo)
    mo.send("DELETE", f"/moderation/reports/{filed['report_id']}")
    assert (reports_about(mo, mo), reports_about(other, mo)) == ([], [filed])


def test_one_player_cannot_bury_the_moderators_in_reports(mo, ada, bo, cy):
    for number in range(OPEN_REPORTS_PER_PLAYER):
        report(ada, bo, note=str(number))
    assert refusal(report, ada, cy).code == "too_many_reports"
    report(cy, bo)
    ada.send("DELETE", "/me")
    assert [one["reporter_id"] for one in reports_about(mo, bo)] == [cy.player_id]
