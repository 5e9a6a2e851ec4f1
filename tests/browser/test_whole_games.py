"""Games from the first click to the last."""

import json
import random

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, started_table
from tests.support.system import System
from tests.support.waiting import eventually


def test_a_game_on_the_plain_board_and_its_audit(server, visit):
    ada = server.player()
    table_id = started_table([ada], "railways", bots=2)
    tab = visit(f"/tables/{table_id}?board=plain", ada)
    page = tab.page
    tab.wait_for_turn()
    assert not set('{}[]"_') & set(page.locator(".ts-plain").inner_text())
    tab.assert_accessible()

    assert tab.play() > 5
    standings = sorted(ada.view(table_id)["result"]["standings"], key=lambda one: one["rank"])
    totals = page.locator(".ts-standings tfoot td")
    expect(totals).to_have_text([f"{one['score']:,}" for one in standings])

    tab.link("Replay and audit").click()
    tab.button("Audit passed").click()
    expect(page.locator(".ts-verdict")).to_contain_text("receipts that this browser kept")

    page.go_back()
    tab.button("Rematch").click()
    expect(page.locator(".ts-seats li")).to_contain_text(["Ada", "Cobalt Bot", "Jade Bot"])
    assert page.url.endswith(ada.table(table_id)["rematch"])


class Witness:
    """Makes the moves of two tabs' players, and notes each one that the server acknowledges."""

    def __init__(self, system, table_id, tabs):
        tokens = [tab.token for tab in tabs]
        self._tabs = dict(zip(map(system.client, tokens), tabs, strict=True))
        self._table_id = table_id
        self._chance = random.Random(0)
        self.acknowledged = []

    def next_tab(self):
        """The tab that is to move, once it shows so; or None at the end of the game."""
        player, view = next_turn(list(self._tabs), self._table_id)
        if player is None:
            return None
        tab = self._tabs[player]
        eventually(lambda: tab.version >= view["version"], 60, f"version {view['version']}")
        tab.wait_for_turn()
        return tab

    def move(self, tab, meanwhile=lambda: None):
        def accepted(response):
            return response.url.endswith("/moves") and response.ok

        with tab.page.expect_response(accepted, timeout=180_000) as answer:
            tab.click_move(self._chance)
            meanwhile()
        self.acknowledged.append(answer.value.request.post_data_json["move"])

    def skip_to(self, month):
        """Moves through the API, which is quicker than clicking."""
        while True:
            player, view = next_turn(list(self._tabs), self._table_id)
            if view["state"]["month"] >= month:
                return
            self.acknowledged.append(self._chance.choice(view["legal"]))
            player.move(self._table_id, self.acknowledged[-1])


def test_two_browsers_and_a_bot_finish_dragon_across_a_kill(tmp_path, visit):
    with System(tmp_path) as system:
        up = system.up()
        outage = {"system": system, "tolerate": ["Failed to load resource", "WebSocket"]}
        ada = visit("/", **outage)
        ada.page.get_by_role("article", name="Dragon").get_by_text("New table").click()
        ada.page.get_by_label("Your name").fill("Ada")
        ada.button("Make the table").click()
        link = ada.page.get_by_label("Link to this table").input_value()
        bo = visit(link, size=PHONE, **outage)
        bo.button("Take a seat").click()
        expect(ada.page.get_by_text("Waiting for one more player.")).to_be_visible()
        ada.page.get_by_label("level").select_option("random")
        ada.button("Add a bot").click()
        ada.button("Start the game").click()
        expect(ada.page.locator(".ts-board button, .ts-board span").first).to_be_attached()

        table_id, spectator = link.rsplit("/", 1)[1], system.client()
        witness = Witness(system, table_id, [ada, bo])
        for _ in range(10):
            witness.move(witness.next_tab())

        tab = witness.next_tab()
        up.kill_family()
        expect(tab.page.get_by_text("Reconnecting…")).to_be_visible()
        # A move made while the server is dead counts, once, when it is back.
        witness.move(tab, meanwhile=system.up)
        for _ in range(5):
            witness.move(witness.next_tab())
        witness.skip_to(month=12)
        while tab := witness.next_tab():
            witness.move(tab)

        for tab in (ada, bo):
            expect(tab.page.get_by_role("heading", name="Final standings")).to_be_visible()
            expect(tab.page.get_by_text("Reconnecting…")).to_be_hidden()
        expect(ada.page.locator(".ts-chart polyline")).to_have_count(3)
        entries = [json.loads(line) for line in spectator.log(table_id).splitlines()]
        moves = [one for one in entries if one.get("type") == "MoveMade" and one["actor"] != "bot"]
        assert [one["data"]["move"] for one in moves] == witness.acknowledged

        bo.link("Replay and audit").click()
        bo.button("Audit passed").click()
        expect(bo.page.locator('.ts-verdict li[data-passed="true"]')).to_have_count(7)
        bo.assert_accessible()
