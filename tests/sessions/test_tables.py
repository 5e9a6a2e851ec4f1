"""Making a table, its seats, and what follows a game."""

import base64
import json

import pytest

from tests.support.lab import ADD_1, PASS
from tests.support.playing import next_turn, play, refusal, started_table
from tests.support.showdowns import becomes, inbox, showdown
from tests.support.waiting import eventually
from turnstream.engine.audit import audit_file


def test_a_table_fills_and_starts(ada, bo, cy):
    made = ada.post("/tables", ruleset="dragon", seats=3, options={"great_wall": False}, nonce="a")
    table = made["table_id"]
    assert (made["status"], made["names"]) == ("open", ["Ada", None, None])
    assert made["options"] == {
        "great_wall": False,
        "large_privilege_cost": 7,
        "super_events": "off",
    }
    assert (bo.join(table, "b"), bo.join(table, "again")) == (1, 1)
    assert refusal(ada.start, table).code == "seats_open"
    assert refusal(bo.add_bot, table).code == "not_creator"
    assert ada.add_bot(table) == 2
    assert refusal(cy.join, table).code == "table_full"
    assert refusal(bo.start, table).code == "not_creator"
    ada.start(table, "c")

    assert ada.view(table)["to_move"]
    shown = cy.table(table)
    assert (shown["status"], shown["nonces"], shown["rated"]) == ("playing", ["a", "b", "c"], False)
    assert (shown["commitment"], shown["players"][2]["bot"]) == (made["commitment"], "normal")
    assert refusal(ada.start, table).code == "already_started"
    assert refusal(cy.join, table).code == "table_full"


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"ruleset": "chess"}, "unknown_ruleset", "dragon"),
        ({"seats": 6}, "bad_seats", "2 to 5 for dragon, got 6"),
        ({"options": {"wall": True}}, "bad_option", "great_wall"),
        ({"options": {"super_events": "all"}}, "bad_option", "hidden"),
        ({"options": {"large_privilege_cost": 10**30}}, "bad_option", "large_privilege_cost"),
        ({"options": {"cards": "nothing,useful"}}, "bad_option", "column"),
        ({"settings": {"clock": 60}}, "malformed", "clock"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(ada, body, code, cause):
    error = refusal(ada.post, "/tables", **{"ruleset": "dragon", "seats": 2, **body})
    assert error.code == code
    assert cause in error.detail


def test_repeating_a_key_makes_one_table_one_bot_and_one_start(ada, bo):
    first, again = (ada.post("/tables", "k", ruleset="tally", seats=3) for _ in range(2))
    table = first["table_id"]
    assert (
        table == again["table_id"] != bo.post("/tables", "k", ruleset="tally", seats=3)["table_id"]
    )
    assert [ada.post(f"/tables/{table}/bots", "b")["seat"] for _ in range(2)] == [1, 1]
    assert bo.join(table) == 2
    for _ in range(2):
        ada.post(f"/tables/{table}/start", "s")
    assert [event["type"] for event in ada.events(table)].count("TableDealt") == 1


def test_leaving_removing_and_cancelling(ada, bo, cy):
    table = ada.create_table("tally", 3)
    bo.join(table), cy.join(table)
    bo.post(f"/tables/{table}/leave")
    assert refusal(cy.post, f"/tables/{table}/remove", seat=0).code == "not_creator"
    ada.post(f"/tables/{table}/remove", seat=2)
    assert ada.table(table)["names"] == ["Ada", None, None]
    assert refusal(bo.post, f"/tables/{table}/cancel").code == "not_creator"
    ada.post(f"/tables/{table}/cancel")
    assert bo.view(table)["status"] == "abandoned"
    assert refusal(bo.join, table).code == "game_over"
    assert json.loads(bo.log(table).splitlines()[-1])["type"] == "seal"


def test_rated_is_fixed_at_the_start(ada, bo):
    assert ada.table(started_table([ada, bo], "tally"))["rated"]
    assert not ada.table(started_table([ada, bo], "tally", rated=False))["rated"]
    assert not ada.table(started_table([ada, bo], "tally", hot_seat=True))["rated"]


def test_an_uploaded_card_set_is_kept_in_the_log_and_makes_the_table_unrated(ada, bo, cy):
    shipped = ada.send("GET", "/rulesets/railways/1/assets/cards.csv").content.decode("utf-8-sig")
    assert "Chicago" in shipped
    saved = shipped.replace("Chicago", "Città Nuova").replace(",", ";").encode("utf-16")
    options = {"cards": {"base64": base64.b64encode(saved).decode()}}
    shown = ada.table(started_table([ada, bo, cy], "railways", options=options))
    assert (shown["custom_cards"], shown["rated"]) == (True, False)
    assert "Città Nuova" in json.dumps(shown["cards"], ensure_ascii=False)
    assert ada.table(started_table([ada, bo, cy], "railways", options={"cards": shipped}))["rated"]


def test_hot_seat_shows_whichever_seat_is_to_move(ada, bo):
    table = ada.create_table("tally", 2, hot_seat=True, undo=True)
    assert ada.join(table) == 1
    ada.start(table)
    ada.move(table, PASS)
    assert ada.view(table)["seat"] == 1
    assert ada.get(f"/tables/{table}/view", seat=0)["legal"] == []
    ada.post(f"/tables/{table}/undo")
    assert ada.view(table)["seat"] == 0
    play([ada], table)
    assert ada.view(table)["status"] == "finished"


def test_an_organiser_replaces_a_player(lab, ada, bo, cy):
    organiser = lab.player("Club")
    table = organiser.create_table("tally", 2, sit=False)
    assert (ada.join(table), bo.join(table)) == (0, 1)
    organiser.start(table)
    organiser.post(f"/tables/{table}/remove", seat=0)
    assert refusal(ada.move, table, ADD_1).code == "not_seated"
    assert refusal(ada.join, table).code == "removed"
    assert cy.join(table) == 0
    cy.move(table, ADD_1)
    assert cy.table(table)["players"][0]["replaced"]


def test_a_creator_who_plays_cannot_unseat_a_rival(ada, bo):
    table = started_table([ada, bo], "tally")
    assert refusal(ada.post, f"/tables/{table}/remove", seat=1).code == "seat_in_play"


def test_whoever_resigns_ranks_last_though_ahead(ada, bo):
    table = started_table([ada, bo], "showdown")
    ada.move(table, {"type": "Pick", "n": 333})
    ada.post(f"/tables/{table}/resign")
    assert refusal(ada.post, f"/tables/{table}/resume").code == "resigned"
    bo.move(table, {"type": "Pick", "n": 111})
    standings = bo.view(table)["result"]["standings"]
    assert [(one["seat"], one["rank"], one["score"]) for one in standings] == [
        (1, 1, 111),
        (0, 2, 333),
    ]


def test_a_rematch_gathers_the_same_players_and_bots(ada, bo, cy):
    table = started_table([ada, bo], "showdown", bots=1, undo=True)
    assert refusal(bo.post, f"/tables/{table}/rematch").code == "game_not_over"
    play([ada, bo], table)
    assert refusal(cy.post, f"/tables/{table}/rematch").code == "not_seated"
    with ada.socket() as socket:
        socket.watch(table)
        socket.receive("update")
        again = bo.post(f"/tables/{table}/rematch")["table_id"]
        assert socket.receive("rematch")["next_table_id"] == ada.table(table)["rematch"] == again
    joined = ada.post(f"/tables/{table}/rematch")
    assert (joined["table_id"], joined["names"]) == (again, ["Bo", "Ada", None])
    assert (joined["players"][2]["bot"], joined["settings"]["undo"]) == ("random", True)


def test_play_on_keeps_what_the_seat_knew_and_audits(ada, bo):
    table = started_table([ada, bo], "build")
    play([ada, bo], table, moves=12)
    mover, then = next_turn([ada, bo], table)
    for player in (ada, bo):
        player.post(f"/tables/{table}/resign")
    assert next_turn([ada], table, 200)[1]["status"] == "finished"

    made = mover.post(f"/tables/{table}/play-on", version=then["version"])
    assert made["played_on_from"] == [table, then["version"]]
    again = made["table_id"]
    assert (bo if mover is ada else ada).table(again)["played_on_from"] is None
    mover.add_bot(again, "random")
    mover.start(again)
    now = mover.view(again)
    assert (now["seat"], now["state"], now["legal"]) == (then["seat"], then["state"], then["legal"])
    assert mover.events(again)[-1] == {
        "version": now["version"],
        "type": "PositionDealt",
        "data": {},
    }
    assert not mover.table(again)["rated"]
    play([mover], again)
    verdict = audit_file(mover.log(again))
    assert verdict.ok, verdict


def test_hints_are_for_unrated_games(ada, bo):
    rated = started_table([ada, bo], "showdown")
    assert refusal(ada.get, f"/tables/{rated}/hint").code == "rated"
    table = started_table([ada, bo], "showdown", rated=False)
    assert ada.get(f"/tables/{table}/hint")["move"] == {"type": "Pick", "n": 333}


def test_a_finished_game_has_a_review(lab, ada, bo):
    table = started_table([ada, bo], "showdown")
    ada.move(table, {"type": "Pick", "n": 333}), bo.move(table, {"type": "Pick", "n": 111})
    review = lab.client().get(f"/tables/{table}/review")
    assert review["points"][-1]["chances"] == [1, 0]
    assert ada.get(f"/tables/{table}/review") == review


def test_a_log_file_is_audited_and_replayed(lab, ada, bo):
    table = started_table([ada, bo], "tally")
    play([ada, bo], table)
    log, reader = ada.log(table), lab.client()
    (key,) = reader.get("/host")["public_keys"]
    opened = reader.send("POST", "/logs", content=log, params={"key": key}).json()
    assert opened["verdict"]["ok"] and opened["verdict"]["signer_verified"]
    assert opened["moments"] == reader.get(f"/tables/{table}/replay")["moments"]
    forged = reader.send("POST", "/logs", content=log.replace(b'"n":1', b'"n":2', 1)).json()
    assert (forged["verdict"]["ok"], forged["moments"]) == (False, None)
    assert refusal(reader.send, "POST", "/logs", content=b"hello").code == "not_a_log"


def test_a_full_table_starts_by_itself(ada, bo):
    table = ada.create_table("tally", 2, auto_start=True)
    bo.join(table)
    assert next_turn([ada, bo], table)[0] is ada


def test_a_bank_needs_a_clock(ada):
    assert refusal(ada.create_table, "tally", 2, increment_seconds=5).code == "bad_option"


def test_the_last_one_left_takes_a_win_that_is_rated_reviewed_and_left_out_of_averages(ada, bo):
    table = started_table([ada, bo], "showdown")
    ada.post(f"/tables/{table}/resign")
    assert refusal(ada.post, f"/tables/{table}/remove", seat=0).code == "not_creator"
    assert bo.table(table)["last_one_left"] == 1
    bo.post(f"/tables/{table}/claim")
    assert bo.table(table)["result"]["standings"] == [
        {"seat": 1, "rank": 1, "score": 0, "sources": {}},
        {"seat": 0, "rank": 2, "score": 0, "sources": {}, "resigned": True},
    ]
    assert bo.get(f"/tables/{table}/review")["points"][-1]["chances"] == [0, 1]
    assert bo.get(f"/tables/{table}/replay")["moments"][-1]["view"]["status"] == "finished"
    showdown([bo, ada], rated=False)
    fields = ("games", "wins", "rating", "average_score")
    becomes(
        lambda: [[one[k] for k in fields] for one in bo.get(f"/players/{bo.player_id}")["games"]],
        [[2, 2, 1138, 333]],
    )


def test_a_rematch_is_offered_and_kept_and_outlives_an_erased_asker(ada, bo, cy):
    again = bo.post(f"/tables/{(table := showdown([ada, bo]))}/rematch")["table_id"]
    eventually(lambda: ("rematch_offered", again) in inbox(ada))
    assert refusal(cy.join, again).code == "kept_for_others"
    bo.send("DELETE", "/me")
    joined = ada.post(f"/tables/{table}/rematch")
    assert (joined["table_id"], joined["in_charge"]) == (again, ada.player_id)


def test_a_hot_seat_rematch_gives_back_every_seat(ada):
    table = ada.create_table("showdown", 2, hot_seat=True)
    ada.join(table), ada.start(table), play([ada], table)
    assert ada.post(f"/tables/{table}/rematch")["names"] == ["Ada", "Ada"]


def test_a_table_goes_on_when_its_creator_is_erased(ada, bo, cy):
    table = ada.create_table("tally", 2, sit=False)
    bo.join(table), cy.join(table)
    ada.send("DELETE", "/me")
    bo.start(table)
    assert bo.table(table)["status"] == "playing"


def test_the_id_of_an_ended_link_only_table_opens_neither_its_chat_nor_its_rematch_s(
    lab, ada, bo, cy
):
    table, stranger = started_table([ada, bo], "showdown", public=False), lab.player("Di")
    cy.post(f"/tables/{table}/chat", text="I only watch")
    assert stranger.get(f"/tables/{table}/chat")["items"]
    play([ada, bo], table)
    again = ada.post(f"/tables/{table}/rematch")["table_id"]
    for path in (f"/tables/{table}/chat", f"/tables/{again}/chat"):
        assert (
            refusal(lab.client().get, path).code
            == refusal(stranger.get, path).code
            == "chat_closed"
        )
        assert refusal(stranger.post, path, text="Hello").code == "chat_closed"
    with stranger.socket() as outside, cy.socket() as inside:
        for socket in (outside, inside):
            socket.watch(table)
            socket.receive("update")
        bo.post(f"/tables/{table}/chat", text="Between us")
        assert inside.receive("chat")["message"]["text"] == "Between us"
        outside.watch(table)
        assert outside.receive("chat", "update")["type"] == "update"
