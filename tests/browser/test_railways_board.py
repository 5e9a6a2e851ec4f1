import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import next_turn, started_table


@pytest.mark.parametrize(
    ("size", "theme", "language", "open_cash"),
    [(DESKTOP, "light", "en", True), (PHONE, "dark", "it", False)],
    ids=["desktop", "phone"],
)
def test_a_game_is_finished_by_clicking_the_board(server, visit, size, theme, language, open_cash):
    ada = server.player()
    table_id = started_table([ada], "railways", bots=2, options={"open_cash": open_cash})
    tab = visit(f"/tables/{table_id}", ada, size=size, theme=theme, language=language)
    tab.play(moves=5)
    tab.wait_for_turn()
    tab.assert_accessible()
    expect(tab.page.locator(".rw-players .rw-cash")).to_have_count(3 if open_cash else 1)
    tab.play(on_turn=tab.expect_a_move_in_sight)
    assert ada.view(table_id)["status"] == "finished"


def test_a_price_is_stepped_by_keyboard_and_the_director_answers_out_of_turn(server, visit):
    players = [server.player(name) for name in ("Ada", "Bo", "Cy")]
    table_id = started_table(players, "railways")
    proposer, proposal = until_a_price_can_be_proposed(players, table_id)
    before = proposer.view(table_id)["state"]
    name = before["share_columns"][proposal["column"]][-1]["company"]
    (company,) = (one for one in before["companies"] if one["name"] == name)

    tab = visit(f"/tables/{table_id}", proposer)
    tab.wait_for_turn()
    tab.page.locator(".rw-open .rw-column").nth(proposal["column"]).locator("button").press("Enter")
    expect(tab.page.locator(".rw-desk")).to_be_focused()
    for key in ("Tab", "Home", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp"):
        tab.page.keyboard.press(key)
    allowed, preempted = tab.page.locator(".rw-outcome").all()
    expect(allowed).to_contain_text(f"${company['treasury']} → ${company['treasury'] + 200}")
    expect(preempted).to_contain_text("You get $200 and choose again")
    tab.assert_accessible()
    tab.button("Propose $500").press("Enter")

    director = visit(f"/tables/{table_id}", players[company["director"]], size=PHONE)
    director.page.get_by_role("button", name="Buy it yourself").click()
    cash = before["cash"][before["turn"]] + 200
    expect(tab.page.locator(".rw-players .rw-cash").nth(before["turn"])).to_have_text(f"${cash}")
    expect(tab.button("Pass: no share this round")).to_be_visible()


def until_a_price_can_be_proposed(players, table_id):
    """Everyone founds for $100 and buys no city, so that all keep their cash."""
    while True:
        player, view = next_turn(players, table_id)
        by_type = {move["type"]: move for move in reversed(view["legal"])}
        if "ProposePrice" in by_type:
            return player, by_type["ProposePrice"]
        player.move(
            table_id, by_type.get("Pass") or by_type.get("FoundCompany") or view["legal"][0]
        )
