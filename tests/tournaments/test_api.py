"""Tournaments as their organisers and players meet them."""

import csv
import hashlib
import io
import zipfile

import pytest

from tests.support.playing import refusal
from tests.support.showdowns import becomes, inbox
from tests.support.waiting import eventually
from tests.tournaments.club import Event, points
from turnstream.engine.audit import read_log


def code(call, *arguments, **more):
    return refusal(call, *arguments, **more).code


def test_thirteen_players_finish_three_rounds(lab):
    event = Event(lab, 13, rounds=3)
    opened = event.read()
    assert (opened["status"], opened["rounds"], len(opened["standings"])) == ("open", [], 13)
    assert opened["settings"]["clock_seconds"] == 24 * 3600
    assert code(event.ask, event.players[0], "start") == "not_organiser"
    first = event.start()
    assert ("game_started", first[0]["table_id"]) in eventually(
        lambda: inbox(event.seated(first[0])[1])
    )
    seen = b""
    for number in (1, 2, 3):
        games = event.round(number)
        assert [len(game["players"]) for game in games] == [4, 3, 3, 3]
        assert event.read()["status"] == "playing"
        seen += event.organiser.send("GET", event.path).content
        export = zipfile.ZipFile(io.BytesIO(event.export()))
        assert len(export.namelist()) == 3 + 4 * (number - 1), "no running table's log"
        seen += b"".join(map(export.read, export.namelist()))
        for game in games:
            event.play(game)
    done = event.finished()
    assert [points(game) for game in done["rounds"][2]["games"]] == [[12, 8, 2, 2]] + [
        [12, 6, 0]
    ] * 3
    assert sum(one["points"] for one in done["standings"]) == 3 * (24 + 3 * 18)
    assert hashlib.sha256(bytes.fromhex(done["secret"])).hexdigest() == opened["commitment"]
    assert done["secret"].encode() not in seen


def test_nobody_is_in_charge_at_a_table(lab, cy):
    event = Event(lab, 1, settings={"rated": False})
    event.ask(event.organiser, "join")
    (game,) = event.start()
    table_id, path = game["table_id"], f"/tables/{game['table_id']}"
    table = cy.get(path)
    assert table["tournament"] == {"tournament_id": event.id, "round": 1}
    assert (table["status"], table["in_charge"]) == ("playing", None)
    first, second = event.seated(game)
    for player in (first, second):
        assert code(player.post, f"{path}/pause", paused=True, ask=True) == "tournament_table"
    assert code(first.get, f"{path}/hint") == "rated"
    assert code(event.ask, event.organiser, "end-table", table_id=table_id) == "organiser_plays"
    first.move(table_id, {"type": "Pick", "n": 333})
    first.post(f"{path}/resign")
    assert code(second.post, f"{path}/remove", seat=0) == "not_creator"
    assert code(cy.join, table_id) == "table_full"
    second.post(f"{path}/claim")
    (game,) = event.finished()["rounds"][0]["games"]
    assert [(one["points"], one["forfeit"]) for one in game["players"]] == [
        (0, "resigned"),
        (12, None),
    ]
    assert {one.actor for one in read_log(cy.log(table_id)).entries[:4]} == {"host"}


def test_a_no_show_scores_nothing_and_holds_up_one_round_only(lab):
    event = Event(lab, 3, rounds=3, settings={"clock_seconds": 4})
    (game,) = event.start()
    away = event.seated(game)[0]
    event.play(game, but=[away])
    (second,) = event.round(2)
    assert away not in event.seated(second)
    assert event.standing(away)["state"] == "absent"
    event.ask(away, "join")
    event.play(second)
    (third,) = event.round(3)
    event.play(third)
    assert away in event.seated(third)
    first = event.finished()["rounds"][0]["games"][0]
    assert (points(first), first["players"][0]["forfeit"]) == ([0, 12, 6], "no_show")


def test_the_organiser_removes_ends_a_table_and_cancels(lab):
    event = Event(lab, 6, seats=2, rounds=3, settings={"public": False})
    event.ask(event.players[0], "withdraw")
    stuck, fine = event.start()
    (resting,) = event.read()["rounds"][0]["byes"]
    event.ask(event.organiser, "remove", player_id=resting)
    event.play(fine)
    event.ask(event.organiser, "end-table", table_id=stuck["table_id"])
    running = event.round(2)
    ended = event.read()["rounds"][0]["games"][0]
    assert (ended["status"], ended["called_off"], points(ended)) == ("abandoned", True, [6, 6])
    assert len(running) == 2 and not event.read()["rounds"][1]["byes"]
    cancelled = event.ask(event.organiser, "cancel")
    assert (cancelled["status"], cancelled["ending"]) == ("finished", "cancelled")
    event.play(running[0])  # A cancellation takes nobody's game away.
    assert [points(one) for one in event.read()["rounds"][1]["games"]] == [[None, None]] * 2
    assert event.id not in listed(event.organiser, "/tournaments")
    assert listed(event.players[1], "/me/tournaments") == [event.id]


def test_a_public_history_does_not_give_a_link_only_tournament_away(lab, cy):
    event = Event(lab, 2, settings={"public": False})
    (game,) = event.start()
    event.play(game)
    profile = f"/players/{event.players[0].player_id}"
    eventually(lambda: cy.get(f"{profile}/games")["items"])
    lists = (f"{profile}/games", f"{profile}/tables", "/tables", "/tournaments")
    seen = "".join(cy.send("GET", one).text for one in lists)
    assert event.id not in seen and game["table_id"] not in seen


def listed(client, path, **query):
    return [one["tournament_id"] for one in client.get(path, **query)["items"]]


def test_writes_honour_their_keys_and_lists_have_pages(ada, bo):
    wish = {"name": "Cup", "ruleset": "tally", "seats": 2, "rounds": 1}
    made = [ada.post("/tournaments", key, **wish) for key in ("one", "one", "two")]
    older, again, newer = (one["tournament_id"] for one in made)
    assert older == again != newer
    assert listed(bo, "/tournaments", limit=2) == [newer, older]
    assert ada.get("/me/tournaments", limit=1)["more"]
    assert listed(ada, "/me/tournaments", before=made[2]["created_at"]) == [older]
    path = f"/tournaments/{older}"
    bo.post(f"{path}/join", "in")
    bo.post(f"{path}/withdraw")
    assert bo.post(f"{path}/join", "in")["standings"] == []
    assert code(ada.post, f"{path}/start") == "too_few_players"
    for player in (ada, bo):
        player.send("POST", f"{path}/join")
    assert ada.post(f"{path}/start", "go")["rounds"] == ada.post(f"{path}/start", "go")["rounds"]
    for missing in ("nonsense", "0-aaaaaaaaaaaaaaaa", "9999-aaaaaaaaaaaaaaaa"):
        assert code(bo.get, f"/tournaments/{missing}") == "tournament_not_found"
        assert code(bo.post, f"/tournaments/{missing}/join") == "tournament_not_found"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"ruleset": "nothing"}, "unknown_ruleset"),
        ({"seats": 9}, "bad_seats"),
        ({"options": {"colour": 1}}, "bad_option"),
        ({"settings": {"hot_seat": True}}, "bad_option"),
        ({"settings": {"best_scores": True}}, "bad_option"),
        ({"settings": {"increment_seconds": 5}}, "bad_option"),
        ({"name": " "}, "bad_text"),
        ({"rounds": 0}, "malformed"),
        ({"ruleset": "briscola", "seats": 4}, "cannot_be_ranked"),
        ({"ruleset": "cairns", "seats": 2}, "cannot_be_ranked"),
    ],
)
def test_what_makes_no_tournament_is_refused(ada, change, expected):
    wish = {"name": "Cup", "ruleset": "tally", "seats": 2, "rounds": 1, **change}
    assert code(ada.post, "/tournaments", **wish) == expected
    assert listed(ada, "/me/tournaments") == []


def test_the_spreadsheet_keeps_names_as_text(lab):
    event = Event(lab, 0, seats=4)
    names = ["=1+1", "Niccolò;=2", "＠x", "-"]
    for name in names:
        player = lab.player(name)
        event.by_id[player.player_id] = player
        event.ask(player, "join")
    event.play(event.start()[0])
    shown = [one["name"] for one in event.finished()["standings"]]
    for semicolons, delimiter in ((False, ","), (True, ";")):
        path, query = f"{event.path}/standings.csv", {"semicolons": semicolons}
        content = event.organiser.send("GET", path, params=query).content
        assert content.startswith(b"\xef\xbb\xbf") and '"Niccolò;=2"'.encode() in content
        rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))
        assert [row["name"] for row in rows] == [n if n[0] == "N" else f"'{n}" for n in shown]
        assert [(row["rank"], row["round_1"]) for row in rows[:2]] == [("1", "12"), ("2", "8")]


def test_erasure_takes_a_player_out_and_the_name_away(lab):
    unstarted = Event(lab, 0)
    event = Event(lab, 3, organiser=unstarted.organiser, rounds=2)
    (game,) = event.start()
    leaver = event.seated(game)[0]
    leaver.send("DELETE", "/me")
    event.organiser.send("DELETE", "/me")
    becomes(lambda: unstarted.read()["ending"], "cancelled")
    event.play(game, but=[leaver])
    (second,) = event.round(2)
    event.play(second)
    done = event.finished()
    assert (done["ending"], done["name"], done["organiser_name"]) == ("played", None, None)
    assert leaver not in event.seated(second)
    assert [event.standing(leaver)[one] for one in ("name", "state", "points")] == [None, "gone", 0]


def test_a_moderator_cancels_and_an_organiser_keeps_out_whom_they_block(lab, ada, bo):
    event = Event(lab, 0)
    event.organiser.send("PUT", f"/me/blocks/{bo.player_id}")
    assert code(event.ask, bo, "join") == "blocked_by_organiser"
    assert code(event.ask, ada, "cancel") == "not_organiser"
    assert lab.run("moderators", "add", ada.player_id).returncode == 0
    assert event.ask(ada, "cancel")["ending"] == "cancelled"
    act = ada.get("/moderation/record")["items"][0]
    assert (act["kind"], act["tournament_id"]) == ("tournament_cancelled", event.id)
    assert event.id not in listed(bo, "/tournaments")
