"""The example games on a server: their records, ratings, best scores and rematches."""

import random

from tests.support.playing import next_turn, play, refusal, started_table
from tests.support.showdowns import becomes


def record(player):
    games = player.get(f"/players/{player.player_id}")["games"]
    return [(one["games"], one["wins"], one["rating"]) for one in games]


def occupants(player, table_id):
    return [who["player_id"] or who["bot"] for who in player.table(table_id)["players"]]


def test_a_lost_cooperative_game_is_a_loss_and_moves_no_rating(ada, bo):
    table_id = started_table([ada, bo], "cairns", options={"stones": 36})
    while (turn := next_turn([ada, bo], table_id))[0]:
        turn[0].move(table_id, min(turn[1]["legal"], key=lambda move: move.get("stone", 0)))
    assert [one["won"] for one in turn[1]["result"]["standings"]] == [False, False]
    becomes(lambda: record(ada) + record(bo), [(1, 0, None)] * 2)


def test_chosen_partners_are_rated_together_and_stay_together(lab, ada, bo, cy):
    di, table_id = lab.player("Di"), ada.create_table("briscola", 4, random_seats=True)
    assert (bo.join(table_id, seat=3), cy.join(table_id), di.join(table_id)) == (3, 1, 2)
    ada.post(f"/tables/{table_id}/swap", seat=2, other=3)
    ada.start(table_id)
    for loser in (cy, di):
        loser.post(f"/tables/{table_id}/resign")
    bo.post(f"/tables/{table_id}/claim")
    becomes(
        lambda: [record(one) for one in (ada, bo, cy, di)],
        [[(1, 1, 1097)]] * 2 + [[(1, 0, 940)]] * 2,
    )
    for player in (di, bo, cy, ada):
        rematch = player.post(f"/tables/{table_id}/rematch")["table_id"]
    assert occupants(ada, rematch) == [one.player_id for one in (ada, cy, bo, di)]


def test_bots_keep_their_teams_in_a_rematch(ada):
    table_id = ada.create_table("briscola", 4, sit=False)
    ada.join(table_id, seat=2)
    for seat, level in ((3, "strong"), (0, "random"), (1, "normal")):
        ada.add_bot(table_id, level, seat)
    ada.post(f"/tables/{table_id}/cancel")
    rematch = ada.post(f"/tables/{table_id}/rematch")["table_id"]
    assert occupants(ada, rematch) == ["random", "normal", ada.player_id, "strong"]


def fill_in(player, table_id, seed=0):
    for view in player.turns(table_id):
        (blank,) = view["blanks"]
        if blank["type"] == "Found":
            player.move(table_id, {"type": "Found", "paper": "The Test"})
        else:
            people = random.Random(seed).randint(*blank["ranges"]["people"])
            player.move(table_id, {"type": "Report", "people": people})
    return player.view(table_id)["result"]["standings"]


def test_bots_stand_ins_and_hints_fill_in_blanks(ada, bo):
    table_id = started_table([ada, bo], "headcount", bots=1)
    bo.post(f"/tables/{table_id}/resign")
    ada.move(table_id, ada.get(f"/tables/{table_id}/hint")["move"])
    first, second, resigned = fill_in(ada, table_id)
    assert first["score"] <= second["score"]
    assert resigned["seat"] == 1


def test_best_scores_are_kept_rebuilt_and_erased(lab, ada, bo):
    def solo(player, **settings):
        table_id = started_table([player], "headcount", **settings)
        return fill_in(player, table_id)[0]["score"], table_id

    def listed():
        lists = bo.get("/best-scores/headcount")["lists"]
        rows = [row for one in lists for row in one["items"] if row["player_id"] in names]
        return [(row["score"], row["table_id"], row["player_id"]) for row in rows]

    names = (ada.player_id, bo.player_id)
    runs = [solo(ada, best_scores=True) for _ in range(3)]
    solo(bo)
    adas = (*min(runs, key=lambda run: run[0]), ada.player_id)
    becomes(lambda: record(ada) + record(bo), [(3, 0, None), (1, 0, None)])
    assert listed() == [adas]
    bos = (solo(bo, best_scores=True, public=False)[0], None, bo.player_id)
    both = sorted([adas, bos], key=lambda row: row[0])
    becomes(listed, both)
    assert lab.run("rebuild").returncode == 0
    assert listed() == both
    ada.send("DELETE", "/me")
    becomes(listed, [bos])


def test_each_set_of_options_has_its_own_best_scores(ada):
    for stones in (24, 36):
        play([ada], started_table([ada], "cairns", options={"stones": stones}, best_scores=True))

    def options():
        lists = ada.get("/best-scores/cairns")["lists"]
        own = [one for one in lists if ada.player_id in {row["player_id"] for row in one["items"]}]
        return sorted(one["options"]["stones"] for one in own)

    becomes(options, [24, 36])


def test_a_game_for_the_best_scores_gets_no_help(ada):
    for seats, settings in ((2, {}), (1, {"undo": True}), (1, {"clock_seconds": 60})):
        refused = refusal(ada.create_table, "cairns", seats, best_scores=True, **settings)
        assert "cannot count for the best scores" in str(refused)
    table_id = started_table([ada], "cairns", best_scores=True)
    assert refusal(ada.get, f"/tables/{table_id}/hint").code == "rated"
    version, *_ = play([ada], table_id)
    wish = {"version": version, "settings": {"best_scores": True}}
    assert "position" in str(refusal(ada.post, f"/tables/{table_id}/play-on", **wish))
