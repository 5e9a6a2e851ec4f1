"""What moderators do about players, tables and invitations, and that nobody else can."""

import json
import re

import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed

from tests.moderation.doing import heard, impose, lift, recorded, rename, say, void
from tests.support.playing import refusal, started_table
from tests.support.showdowns import becomes, pick
from tests.support.waiting import eventually
from turnstream.gateway.app import openapi_document
from turnstream.players.records import digest_of
from turnstream.store import keys


def test_every_route_of_moderators_refuses_everyone_else(lab, mo, ada, bo):
    table_id = started_table([ada, bo], "showdown")
    values = {"player_id": bo.player_id, "table_id": table_id, "invitation_id": "0" * 64}
    paths = json.loads(openapi_document())["paths"]
    routes = [
        (method.upper(), path.removeprefix("/api/v1"))
        for path, methods in paths.items()
        for method in methods
        if "/moderation/" in path or (method == "delete" and "/chat" in path)
    ]
    assert len(routes) >= 18
    for method, template in routes:
        path = re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], "1-1"), template)
        body = {"name": "Bob"} if path.endswith("/name") else {}
        assert refusal(ada.send, method, path, json=body).code == "not_moderator", path
        assert refusal(lab.client().send, method, path, json=body).status == 401, path


def test_the_operator_names_and_removes_moderators(lab, mo, ada, bo):
    impose(mo, ada, "mute")
    assert lab.run("moderators", "add", ada.player_id).returncode == 0
    status = ada.get("/me/moderation")["status"]
    assert (status["moderator"], status["muted"]) == (True, False)
    assert f"{ada.player_id} Ada\n" in lab.run("moderators", "list").stdout
    assert lab.run("moderators", "remove", ada.player_id).returncode == 0
    assert refusal(impose, ada, bo, "mute").code == "not_moderator"
    assert recorded(mo, player_id=ada.player_id, moderator_id=None) == ["appointed", "dismissed"]
    by_name = lab.run("moderators", "add", "Ada")
    assert (by_name.returncode, "no player with the id" in by_name.stderr) == (2, True)


def test_moderators_cannot_act_against_each_other(moderators, ada):
    mo, other = moderators
    for sanction, body in (("mute", {}), ("ban", {}), ("name", {"name": "Fool"})):
        assert refusal(impose, mo, other, sanction, **body).code == "is_moderator"
    table_id = ada.create_table("showdown", 2)
    path = f"/tables/{table_id}/chat/{say(other, table_id, 'Play nicely')['id']}"
    assert refusal(mo.send, "DELETE", path).code == "is_moderator"
    other.send("DELETE", path)
    assert heard(ada, table_id) == []


def test_a_muted_player_plays_on_but_neither_writes_nor_changes_name(mo, ada, bo):
    table_id = started_table([ada, bo], "showdown")
    impose(mo, bo, "mute")
    assert refusal(say, bo, table_id, "Boo").code == "muted"
    assert refusal(rename, bo, "Ada cheats").code == "muted"
    assert (
        refusal(bo.post, "/tournaments", name="Boo", ruleset="showdown", seats=2, rounds=1).code
        == "muted"
    )
    pick(bo, table_id)
    lift(mo, bo, "mute")
    lift(mo, bo, "mute")
    say(bo, table_id, "Sorry")

    impose(mo, bo, "mute", seconds=3600)
    status = bo.get("/me/moderation")["status"]
    assert 3_590_000 < status["muted_until"] - bo.table(table_id)["now"] <= 3_600_000
    impose(mo, bo, "mute", seconds=1)
    eventually(lambda: not bo.get("/me/moderation")["status"]["muted"])
    say(bo, table_id, "Thanks")
    assert heard(ada, table_id) == ["Sorry", "Thanks"]
    assert recorded(mo, player_id=bo.player_id) == ["muted", "unmuted", "muted", "muted"]


def test_a_ban_closes_sockets_and_holds_no_table_up(mo, ada, bo, cy):
    running, waiting = started_table([ada, bo], "showdown"), cy.create_table("showdown", 3)
    bo.join(waiting)
    with bo.socket() as socket:
        socket.watch(running)
        socket.receive("update")
        impose(mo, bo, "ban")
        with pytest.raises(ConnectionClosed):
            socket.receive("none")
    impose(mo, bo, "ban")
    assert refusal(bo.get, "/me").code == "banned"
    assert [who["player_id"] for who in cy.table(waiting)["players"]] == [cy.player_id, None, None]
    pick(ada, running)
    becomes(lambda: ada.table(running)["status"], "finished")
    lift(mo, bo, "ban")
    assert bo.get("/me")["name"] == "Bo"
    assert recorded(mo, player_id=bo.player_id, moderator_id=mo.player_id) == ["banned", "unbanned"]


def test_an_imposed_name_stays_until_it_is_unlocked(lab, mo):
    troll = lab.player("Órganiser of Quux")

    def found(**query):
        return [one["player_id"] for one in mo.get("/moderation/players", **query)["items"]]

    assert found(name="organiser of q") == found(name=troll.player_id) == [troll.player_id]
    assert found(name="of quux", restricted=True) == []
    assert refusal(impose, mo, troll, "name", name="\u3164").code == "bad_text"
    impose(mo, troll, "name", name="Guest of Quux")
    assert troll.get("/me")["name"] == "Guest of Quux"
    assert found(name="of quux", restricted=True) == [troll.player_id]
    assert refusal(rename, troll, "Organiser").code == "name_locked"
    lift(mo, troll, "name")
    assert rename(troll, "Tom") == "Tom"


def test_a_table_is_ended_and_only_a_result_is_voided(mo, ada, bo):
    table_id = started_table([ada, bo], "showdown")
    assert refusal(void, mo, table_id).code == "no_result"
    for _ in range(2):
        mo.send("POST", f"/moderation/tables/{table_id}/end")
    assert ada.table(table_id)["status"] == "abandoned"
    assert recorded(mo, table_id=table_id) == ["table_ended"]


def test_invitations_are_listed_and_revoked_whoever_made_them(lab, mo):
    def listed():
        return {one["invitation_id"]: one for one in mo.get("/moderation/invitations")["items"]}

    # Release 0.1.0 stored an invitation as `players invite` does.
    by_shell = digest_of(lab.run("players", "invite", "--uses", 3).stdout.split("=")[1].strip())
    made = mo.post("/moderation/invitations", uses=2, days=1, label="For Eve")
    own = made["invitation_id"]
    assert own == digest_of(made["code"])
    terms = [
        [listed()[one][key] for key in ("uses_left", "made_by", "label")] for one in (by_shell, own)
    ]
    assert terms == [[3, None, ""], [2, mo.player_id, "For Eve"]]
    for one in (by_shell, own):
        mo.send("DELETE", f"/moderation/invitations/{one}")
    assert not listed().keys() & {by_shell, own}
    with Redis.from_url(lab.redis_url) as redis:
        assert redis.exists(keys.invite(own)) == 0
    assert recorded(mo, invitation_id=own) == ["invited", "invitation_revoked"]


def test_the_record_comes_in_pages(mo, ada):
    for _ in range(3):
        impose(mo, ada, "mute")
    whole, first = (mo.get("/moderation/record", limit=limit) for limit in (4, 2))
    second = mo.get("/moderation/record", limit=2, after=first["next"])
    assert first["items"] + second["items"] == whole["items"]
    assert first["names"] == {mo.player_id: "Mo", ada.player_id: "Ada"}
