"""A player's name, link, addresses and results."""

import re

import pytest
from playwright.sync_api import expect

from tests.notifications.receivers import Mailbox
from tests.support.browser import PHONE
from tests.support.playing import refusal
from tests.support.system import System
from tests.support.waiting import eventually


@pytest.fixture
def mailbox():
    with Mailbox() as running:
        yield running


def name_in_header(tab):
    return tab.page.locator(".ts-header bdi")


def test_a_private_link_carries_a_player_until_it_is_revoked(server, visit):
    ada = server.player("Ada")
    home = visit("/me", ada, tolerate=["401"])
    home.page.get_by_label("Your name").fill("Adele")
    home.button("Save the name").click()
    expect(name_in_header(home)).to_have_text("Adele")
    home.button("Show the link").click()
    link = home.page.get_by_label("Your private link").input_value()

    phone = visit(link, server.player("Bo"), size=PHONE, tolerate=["401"])
    assert "#" not in phone.page.url
    expect(name_in_header(phone)).to_have_text("Bo")
    phone.button("Yes, switch").click()
    expect(name_in_header(phone)).to_have_text("Adele")

    home.button("Revoke it").click()
    home.button("Yes, revoke it").click()
    expect(home.page.get_by_label("Your private link")).not_to_have_value(link)
    expect(phone.go("/").page.get_by_role("alert")).to_contain_text("signed out")
    token = home.page.get_by_label("Your private link").input_value().split("#token=")[1]
    assert server.client(token).get("/me")["name"] == "Adele"

    home.button("Erase my player").click()
    home.button("Yes, erase it").click()
    expect(name_in_header(home)).to_have_text("Choose a name")
    assert refusal(server.client(token).get, "/me").code == "unauthorized"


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
