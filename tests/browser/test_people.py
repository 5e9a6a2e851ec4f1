"""A player's name, link, addresses and results."""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.notifications.receivers import Mailbox
from tests.support.browser import PHONE, Tab
from tests.support.playing import refusal, started_table
from tests.support.system import System
from tests.support.waiting import eventually


@pytest.fixture
def mailbox():
    with Mailbox() as running:
        yield running


def name_in_header(tab):
    return tab.page.locator(".ts-header bdi")


def private_link(tab):
    tab.button("Make a private link").click()
    tab.press("Yes, make it")
    return tab.page.get_by_label("Your private link").input_value()


def test_a_player_outlives_the_browsers_storage_and_is_carried_by_a_private_link(server, visit):
    ada = server.player("Ada")
    home = visit("/me", ada, tolerate=["401"])
    home.page.get_by_label("Your name").fill("Adele")
    home.button("Save the name").click()
    expect(name_in_header(home)).to_have_text("Adele")
    readable = home.page.evaluate("JSON.stringify(localStorage) + document.cookie")
    assert ada.token not in readable
    assert home.token not in readable
    home.page.evaluate("localStorage.clear()")
    expect(name_in_header(home.go("/me"))).to_have_text("Adele")
    link = private_link(home)

    phone = visit(link, server.player("Bo"), size=PHONE, tolerate=["401"])
    assert "#" not in phone.page.url
    expect(name_in_header(phone)).to_have_text("Bo")
    phone.button("Yes, switch").click()
    expect(name_in_header(phone)).to_have_text("Adele")
    phone.go("/me").page.get_by_text("This one").wait_for()
    phone.assert_accessible()

    home.go("/me").button("Sign out Chrome, Linux").click()
    expect(home.page.locator(".ts-devices li")).to_have_count(1)
    expect(phone.go("/").page.get_by_role("alert")).to_contain_text("signed out")
    home.button("Sign out everywhere else").click()
    home.press("Yes, sign them out")
    expect(home.page.locator(".ts-toast")).to_contain_text("Only this browser")
    expect(phone.go(link).page.locator(".ts-toast")).to_contain_text("no longer valid")

    with home.page.expect_download() as download:
        home.button("Download my data").click()
    assert json.loads(download.value.path().read_bytes())["player"]["name"] == "Adele"

    other_tab, script = home.context.new_page(), server.client(home.token)
    other_tab.goto("/")
    expect(other_tab.locator(".ts-header bdi")).to_have_text("Adele")
    home.button("Erase my player").click()
    home.button("Yes, erase it").click()
    expect(name_in_header(home)).to_have_text("Choose a name")
    expect(other_tab.locator(".ts-header bdi")).to_have_text("Choose a name")
    assert refusal(script.get, "/me").code == "unauthorized"


def test_a_page_on_another_port_can_neither_write_nor_open_a_socket(server, lab, visit):
    """To the browser both are one site, so it does send the cookie."""
    ada = server.player("Ada")
    tab = visit("/", ada, tolerate=["403"])
    tab.page.route("**/forger", lambda route: route.fulfill(content_type="text/html", body="<p>"))
    tab.context.grant_permissions(["local-network-access"])
    tab.page.goto(f"{lab.url}/forger")
    with tab.page.expect_response("**/me/token") as forged:
        tab.page.evaluate(
            "(to) => void fetch(to, {method: 'POST', mode: 'no-cors', credentials: 'include'})",
            f"{server.url}/api/v1/me/token",
        )
    assert forged.value.status == 403
    opens = """(to) => new Promise((tell) =>
        Object.assign(new WebSocket(to), {onopen: () => tell(true), onerror: () => tell(false)}))"""
    assert not tab.page.evaluate(opens, f"ws{server.url[4:]}/api/v1/ws")
    tab.context.clear_cookies()
    assert tab.page.evaluate(opens, f"ws{server.url[4:]}/api/v1/ws")


def test_behind_a_proxy_that_hides_the_hosts_name_the_page_keeps_its_token(server, browser):
    ada = server.player("Ada")
    table_id = started_table([ada, server.player("Bo")], "dragon")
    with closing(Tab(browser, server.url, ada)) as tab:
        tab.tolerate("403")

        def as_another_origin(route):
            headers = {**route.request.all_headers(), "origin": "http://club.example"}
            route.fulfill(response=route.fetch(headers=headers))

        tab.page.route("**/api/v1/session", as_another_origin)
        tab.go(f"/tables/{table_id}").open_panel("Chat")
        tab.page.get_by_label("Write a message").fill("still me")
        tab.press("Send")
        (said,) = eventually(lambda: ada.get(f"/tables/{table_id}/chat")["items"])
        assert (said["name"], tab.context.cookies()) == ("Ada", [])


def test_results_in_italian_and_back_in_english(finished, visit):
    table_id, (ada, _) = finished
    eventually(lambda: ada.player_id in str(ada.get("/leaderboards/build")))
    tab = visit(
        "/leaderboards/build", size={"width": 320, "height": 568}, theme="dark", language="it"
    )
    page = tab.page
    expect(page.get_by_role("heading", level=1)).to_have_text("Classifiche")
    card, leaders = (page.locator(part).bounding_box() for part in (".ts-card", ".ts-leaders"))
    assert leaders["x"] + leaders["width"] < card["x"] + card["width"]
    tab.assert_accessible()
    page.locator(f'a[href="/players/{ada.player_id}"]').click()
    expect(page.locator(".ts-figures dt")).to_have_text(
        ["Punteggio", "Partite", "Vittorie", "Media punti"]
    )
    tab.assert_accessible()
    page.locator(f'a[href="/tables/{table_id}"]').click()
    tab.open_panel("Cronaca")
    expect(page.locator(".ts-story li").last).to_have_text("La partita è finita.")
    expect(page.locator(".ts-story")).to_contain_text("Ada pesca")
    tab.assert_accessible()

    tab.open_panel("Tavolo")
    page.get_by_role("tabpanel").get_by_label("Lingua").select_option("en")
    tab.open_panel("Story")
    expect(page.locator(".ts-story")).to_contain_text("Ada draws")
    page.reload()
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_a_club_with_invitations_mail_and_webhooks(tmp_path, visit, mailbox):
    settings = {
        "invite_only": "true",
        "smtp_url": mailbox.url,
        "mail_from": "club@example.org",
        "webhook_hosts": "127.0.0.1",
    }
    with System(tmp_path, **settings) as club:
        club.env["TURNSTREAM_PUBLIC_URL"] = club.url
        club.up()
        tab = visit("/me", system=club, tolerate=["403", "ERR_CONNECTION_REFUSED"])
        page = tab.page
        page.get_by_label("Invitation code").fill("guess")
        tab.button("Use this name").click()
        expect(page.get_by_role("alert")).to_contain_text("code is wrong")
        tab.go(club.run("players", "invite").stdout.strip()).link("Choose a name").click()
        tab.button("Use this name").click()

        page.get_by_label("Webhook address").fill(f"{club.url}/hook")
        tab.button("Save the webhook").click()
        expect(page.get_by_label("Signing secret")).to_have_value(re.compile("^whsec_"))
        page.get_by_label("Mail address").fill("ada@example.org")
        tab.button("Save the address").click()
        expect(page.get_by_text("Not confirmed yet")).to_be_visible()
        tab.assert_accessible()

        mail = mailbox.wait_for("ada@example.org", 1)
        tab.go(re.search(r"\S+/mail/confirm#\S+", mail.get_content())[0]).button("Confirm").click()
        expect(page.get_by_text("Your address is confirmed.")).to_be_visible()
        expect(tab.go("/me").page.get_by_text("Confirmed.", exact=True)).to_be_visible()
        tab.go("/mail/unsubscribe#cut-off").button("Unsubscribe").click()
        expect(page.get_by_role("alert")).to_contain_text("incomplete")
