import pytest

from tests.support.playing import refusal, started_table
from tests.support.showdowns import becomes, ids, pick, showdown
from tests.support.waiting import eventually


def test_a_table_moves_through_the_lobby_s_lists(host):
    (ada, bo), spectator = host.players(2), host.client()

    def listed_as():
        statuses = ("open", "playing", "finished", "abandoned")
        return [one for one in statuses if table_id in ids(spectator, "/tables", status=one)]

    table_id = ada.create_table("showdown", 2)
    becomes(listed_as, ["open"])
    bo.join(table_id)
    newest = spectator.get("/tables", ruleset="showdown")["items"][0]
    assert (newest["table_id"], newest["names"]) == (table_id, ["Ada", "Bo"])
    ada.start(table_id)
    assert "open" not in listed_as()
    becomes(listed_as, ["playing"])
    pick(ada, table_id)
    pick(bo, table_id)
    becomes(listed_as, ["finished"])
    assert spectator.get("/tables", ruleset="dragon") == {"items": [], "next": None}


def test_pages_give_every_public_table_once_while_the_list_changes(host):
    ada = host.player()
    secret = ada.create_table("showdown", 2, public=False)
    made = [ada.create_table("showdown", 2) for _ in range(7)]
    becomes(lambda: ids(ada, "/tables", status="open", limit=7), made[::-1])
    eventually(lambda: secret in ids(ada, "/me/tables"))

    page = ada.get("/tables", status="open", limit=3)
    seen = [one["table_id"] for one in page["items"]]
    ada.post(f"/tables/{seen[-1]}/cancel")
    ada.create_table("showdown", 2)
    eventually(lambda: seen[-1] in ids(ada, "/tables", status="abandoned"))
    while page["next"]:
        page = ada.get("/tables", status="open", limit=3, after=page["next"])
        seen += [one["table_id"] for one in page["items"]]
    assert seen[:7] == made[::-1]
    assert secret not in seen + ids(ada, "/tables", limit=200)


@pytest.mark.parametrize(
    "query", [{"status": "lost"}, {"limit": 0}, {"limit": 201}, {"after": "é"}, {"after": "(+"}]
)
def test_a_bad_query_is_refused_by_name(host, query):
    error = refusal(host.client().get, "/tables", **query)
    assert error.status == 400 and next(iter(query)) in error.detail


def test_my_tables_puts_my_turn_first_and_forgets_what_i_leave(host):
    ada, bo, organiser = host.players(3)
    waiting, moved = (started_table([ada, bo], "showdown") for _ in range(2))
    pick(ada, moved)
    hosted = organiser.create_table("showdown", 2, sit=False)
    ada.join(hosted)

    def mine(player):
        return [(one["table_id"], one["your_turn"]) for one in player.get("/me/tables")["items"]]

    becomes(lambda: mine(ada), [(waiting, True), (hosted, False), (moved, False)])
    becomes(lambda: mine(organiser), [(hosted, False)])
    ada.post(f"/tables/{hosted}/leave")
    pick(bo, moved)
    assert mine(ada) == [(waiting, True)]
    assert refusal(host.client().get, "/me/tables").status == 401


def test_history_shows_link_only_games_to_their_player_alone(host):
    ada, bo = host.players(2)
    first, secret, last = (showdown([ada, bo], public=public) for public in (True, False, True))
    ada.post(f"/tables/{ada.create_table('showdown', 2)}/cancel")
    path = f"/players/{ada.player_id}/tables"

    becomes(lambda: ids(ada, path), [last, secret, first])
    assert ids(bo, path) == ids(host.client(), path) == [last, first]
    assert ids(ada, path, after=ada.get(path, limit=2)["next"]) == [first]
    for nobody in ("p0000000000000000", "{x}"):
        assert refusal(ada.get, f"/players/{nobody}/tables").status == 404


def test_a_player_s_unfinished_tables_are_limited(host):
    strict = host.add("gateway", max_tables_per_player=2)
    host.wait_until_ready(strict.url)
    ada, bo = host.player(url=strict.url), host.player()
    wish = {"ruleset": "showdown", "seats": 2}
    made = [ada.post("/tables", key, **wish)["table_id"] for key in "ab"]
    becomes(lambda: len(ids(ada, "/me/tables")), 2)

    for error in (
        refusal(ada.create_table, "showdown", 2),
        refusal(ada.join, bo.create_table("showdown", 2)),
    ):
        assert (error.status, error.code) == (429, "too_many_tables")
    assert ada.post("/tables", "b", **wish)["table_id"] == made[1]
    host.stop("projections")  # So that the list still has the cancelled table.
    ada.post(f"/tables/{made[0]}/cancel")
    assert ada.create_table("showdown", 2) not in made
    host.add("projections")
