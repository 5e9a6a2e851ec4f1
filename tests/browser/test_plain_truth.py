"""The page says what is so, in a player's words."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, started_table
from tests.support.waiting import eventually


def change(server, player, method, **body):
    headers = {"authorization": f"Bearer {player.token}"}
    answer = httpx.request(method, f"{server.url}/api/v1/me", headers=headers, json=body or None)
    answer.raise_for_status()


def test_a_spectator_is_marked_and_names_follow_renames_and_erasures(server, pair, visit):
    table_id, first, _ = pair()
    cy = server.player("Cy")
    started_table([cy], bots=1)
    eventually(
        lambda: cy.get("/me/tables")["items"] and cy.get("/me/tables")["items"][0]["your_turn"]
    )
    first.post(f"/tables/{table_id}/chat", text="Hello")
    tab = visit(f"/tables/{table_id}", cy)
    page = tab.page
    tab.assert_in_view(page.get_by_text("You are watching"), tab.link("Next table"))
    expect(page).to_have_title("In the Year of the Dragon · Turnstream")
    tab.open_panel("Chat")
    cy.post(f"/tables/{table_id}/chat", text="Hi")
    messages = page.locator(".ts-message")
    expect(messages.last).to_contain_text("CySpectator")
    expect(messages.locator(".ts-tag")).to_have_count(1)

    change(server, first, "PATCH", name="Zoe")
    change(server, cy, "PATCH", name="Cyril")
    expect(page.locator(".ts-status-line")).to_contain_text("Zoe to move")
    expect(messages.locator("bdi")).to_have_text(["Zoe", "Cyril"])
    expect(page.locator(".ts-header bdi")).to_have_text("Cyril")
    change(server, first, "DELETE")
    expect(messages.locator("p")).to_have_text(["Hi"])
    expect(page.locator("main")).not_to_contain_text("Zoe")


def test_the_bell_lists_every_waiting_turn_and_is_read_on_every_device(server, visit):
    ada = server.player()
    for table_id in [started_table([ada], bots=1) for _ in range(21)]:
        next_turn([ada], table_id)

    def noticed():
        notices = ada.get("/me/notifications")["items"]
        turns = {one["table_id"] for one in notices if one["type"] == "your_turn"}
        return len(turns) == sum(one["your_turn"] for one in ada.get("/me/tables")["items"]) == 21

    eventually(noticed)
    home = visit("/logs", ada)
    home.press("Notifications, 21 new")
    expect(home.page.get_by_role("link", name="It’s your turn")).to_have_count(21)
    eventually(lambda: ada.get("/me/notifications/read")["up_to"])
    phone = visit("/logs", ada, size=PHONE)
    expect(phone.page).to_have_title("Your turn (21) · Open a game log · Turnstream")
    phone.press("Notifications")
    expect(phone.page.get_by_role("link", name="It’s your turn")).to_have_count(21)


@pytest.mark.parametrize(
    ("language", "missing", "blank", "unreadable", "cards"),
    [
        ("en", "Page not found", "Please write a name.", "That file cannot be read.", "row 1"),
        (
            "it",
            "Pagina non trovata",
            "Scrivi un nome.",
            "Questo file non si può leggere.",
            "riga 1",
        ),
    ],
)
def test_no_programmers_text_reaches_a_player(
    visit, tmp_path, language, missing, blank, unreadable, cards
):
    tab = visit("/no/such/page", language=language, tolerate=["404", "422"])
    page = tab.page
    expect(page.get_by_role("heading", level=1)).to_have_text(missing)

    page.locator("main a").click()
    page.get_by_role("article", name="Dragon" if language == "en" else "Drago").locator(
        "button"
    ).last.click()
    alert, submit = page.get_by_role("alert"), page.locator("dialog .primary")
    page.locator("[name=name]").fill("   ")
    submit.click()
    expect(alert).to_have_text(blank)

    page.locator("[name=name]").fill("Ada")
    file = tmp_path / "tiles.csv"
    file.write_text("person,age\nmonk,old\n")
    page.locator("[type=file]").set_input_files(file)
    submit.click()
    expect(alert).to_contain_text(cards)
    assert ("the header" in alert.inner_text()) == (language == "en")
    file.unlink()
    submit.click()
    expect(alert).to_contain_text(unreadable)

    told = page.evaluate("""async () => {
        const { ApiError } = await import("/static/core/api.js");
        const { explain } = await import("/static/core/errors.js");
        const { pageTexts } = await import("/static/core/language.js");
        const codes = Object.keys(pageTexts).filter((key) => key.startsWith("error."));
        const detail = "Expected `str` of length >= 1 - at `$.name`";
        return [...codes, "error.unheard_of"]
            .map((key) => explain(new ApiError({ status: 400, code: key.slice(6), detail })));
    }""")
    assert len(told) > 50
    assert [text for text in told if "`" in text or "_" in text] == []
