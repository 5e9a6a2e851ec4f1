"""The page of `turnstream dev`, while an author edits a game that is a program."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, Tab
from tests.support.dev import Dev, edited, save
from tests.support.sandbox import needs_node
from turnstream.engine.scaffold import write_game

BOARD = """import { html } from "/static/kit.js";
export default ({ state }) => html`<p>${state.spent.length} cards are spent</p>`;
"""


@needs_node
def test_the_page_follows_each_save(browser, tmp_path, tmp_path_factory):
    folder = write_game("high-bid", tmp_path, "javascript")
    rules, texts, board = (folder / one for one in ("rules.mjs", "texts/it.json", "board/board.js"))
    good = rules.read_text()
    with Dev(folder, tmp_path_factory.mktemp("dev")) as dev:
        tab = Tab(browser, dev.url, size=PHONE, language="it")
        tab.tolerate("Unexpected token")
        page = tab.page
        headline, report = page.locator(".ts-dev header p"), page.locator(".ts-dev-reports")
        page.goto(dev.link)
        tab.play(2)
        assert dev.token not in page.url

        save(texts, edited(texts.read_text(), "La tua mano", "Le tue carte"))
        expect(page.locator(".ts-board")).to_contain_text("Le tue carte")
        expect(headline).to_have_text("Mosse rigiocate: 2")

        refusal = 'return { rule: "9", reason: "<b>no</b>" };'
        save(rules, edited(good, "const winner", f"{refusal} const winner"))
        expect(report).to_contain_text("ora è vietata dalla regola 9.")
        expect(report.locator("pre")).to_have_text("<b>no</b>")
        tab.wait_for_turn()
        tab.assert_accessible()

        save(rules, "\n\nconst = 1;")
        expect(report).to_contain_text("rules.mjs:3\nconst = 1;")
        expect(page.locator(".ts-game")).to_be_hidden()

        save(board, edited(BOARD, "({ state })", "({ state )"))
        save(rules, good)
        expect(report).to_contain_text("at board/board.js:2:")

        save(board, BOARD)
        expect(page.frame_locator(".ts-framed").locator("p")).to_have_text("2 cards are spent")
        expect(report).to_have_count(0)

        tab.press("Nuova partita")
        expect(page.frame_locator(".ts-framed").locator("p")).to_have_text("0 cards are spent")
        tab.close()
