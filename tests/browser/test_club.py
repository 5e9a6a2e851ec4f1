"""A club's life, on a members-only host under a path behind nginx, with no shell after set-up."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.club import NAME
from tests.support.playing import next_turn, refusal, started_table
from tests.support.showdowns import HIGH, LOW, pick
from tests.support.waiting import eventually

CLOCK_SECONDS = 15


def name_in_header(tab):
    return tab.page.locator(".ts-header bdi")


def link_mailed(club, address, pattern):
    def found():
        texts = (letter.get_content() for letter in reversed(club.mailbox.letters[address]))
        return next(filter(None, (re.search(rf"{club.url}{pattern}\S*", t) for t in texts)), None)

    return eventually(found)[0]


def sign_up(tab, name):
    tab.page.get_by_label("Your name").fill(name)
    tab.button("Use this name").click()
    expect(name_in_header(tab)).to_have_text(name)
    return tab


@pytest.fixture
def olga(club, visit):
    """The organiser. Naming her a moderator is the last step of setting the host up."""
    tab = sign_up(visit(f"/#invite={club.invitation}", system=club), "Olga")
    player_id = club.client(tab.token).get("/me")["player_id"]
    assert club.run("moderators", "add", player_id).returncode == 0
    return tab


def invitation_from(moderator):
    moderator.go("/moderation").page.get_by_text("Invitations", exact=True).click()
    moderator.page.get_by_label("People that it lets in").fill("20")
    moderator.button("Make an invitation").click()
    return moderator.page.get_by_label("Invitation link").input_value()


def moves_to_a_new_phone(club, visit, laptop, rival):
    """Gives the phone, on which a turn's mail has led to that table, and the table's id."""
    laptop.go("/me").page.get_by_label("Mail address").fill("mia@example.org")
    laptop.button("Save the address").click()
    laptop.go(link_mailed(club, "mia@example.org", "/mail/confirm#")).press("Confirm")
    laptop.page.get_by_text("Your address is confirmed.").wait_for()
    mia = club.client(laptop.token)
    mia.player_id = mia.get("/me")["player_id"]
    table_id = started_table([mia, rival], "dragon")

    phone = visit(link_mailed(club, "mia@example.org", "/tables/"), system=club, size=PHONE)
    expect(phone.page.get_by_text(f"{NAME} is for its members only.")).to_be_visible()
    assert "Rudi" not in phone.page.content()
    expect(phone.page.get_by_role("navigation")).to_have_count(0)
    phone.assert_accessible()
    phone.page.get_by_label("Mail address").fill("mia@example.org")
    phone.press("Mail me a link")
    phone.go(link_mailed(club, "mia@example.org", "/mail/sign-in#")).press("Sign in as Mia")
    phone.page.wait_for_url(f"{club.url}/tables/{table_id}")
    while (turn := next_turn([mia, rival], table_id))[0] is rival:
        rival.move(table_id, turn[1]["legal"][0])
    phone.page.locator(".ts-board [data-move], .ts-board [data-step]").first.wait_for()
    assert phone.play(moves=1) == 1
    return phone, table_id


def is_silenced(rudi, table_id, reader, moderator):
    reader.open_panel("Chat")
    rudi.post(f"/tables/{table_id}/chat", text="You are all hopeless")
    expect(reader.page.get_by_role("log", name="Chat")).to_contain_text("hopeless")
    moderator.go(f"/tables/{table_id}").open_panel("Chat")
    moderator.button("Actions for this message by Rudi").click()
    moderator.button("Mute").click()
    moderator.button("Lift the mute").wait_for()
    moderator.button("Delete the message").click()
    expect(reader.page.get_by_role("log", name="Chat")).not_to_contain_text("hopeless")
    assert refusal(lambda: rudi.post(f"/tables/{table_id}/chat", text="Again")).code == "muted"


def opens_a_tournament(organiser):
    """The form's shortest clock is longer than this test should wait for a no-show."""

    def with_a_short_clock(route):
        wish = route.request.post_data_json
        wish["settings"]["clock_seconds"] = CLOCK_SECONDS
        route.continue_(post_data=wish)

    organiser.go("/tournaments").press("New tournament")
    organiser.page.get_by_label("Name of the tournament").fill("Winter cup")
    organiser.page.get_by_label("Game", exact=True).select_option("showdown")
    organiser.page.get_by_role("radio", name="4", exact=True).check()
    organiser.page.get_by_label("Rounds").fill("3")
    organiser.page.route("**/api/v1/tournaments", with_a_short_clock, times=1)
    organiser.button("Make the tournament").click()
    return organiser.page.get_by_label("Players sign up by this link").input_value()


def test_a_member_comes_back_a_moderator_keeps_order_and_thirteen_play_three_rounds(
    club, visit, olga
):
    invitation = invitation_from(olga)
    names = ["Rudi", "Nobody", *(f"Player {n}" for n in range(10))]
    rudi, no_show, *others = (club.client().sign_up(n, invitation.split("=")[1]) for n in names)
    laptop = sign_up(visit(invitation, system=club), "Mia")
    phone, table_id = moves_to_a_new_phone(club, visit, laptop, rudi)
    is_silenced(rudi, table_id, phone, olga)

    link = opens_a_tournament(olga)
    path, scripts = link.removeprefix(club.url), {one.player_id: one for one in (rudi, *others)}
    phone.go(link).press("Sign up")
    for player in (no_show, *scripts.values()):
        player.post(f"{path}/join")
    olga.page.get_by_role("heading", name="13 players").wait_for()
    olga.button("Start the tournament").click()
    olga.press("Yes, start")
    sizes = []
    for number in range(3):
        games = eventually(lambda n=number: rudi.get(path)["rounds"][n:], 60)[0]["games"]
        sizes.append(sorted(len(game["players"]) for game in games))
        for game in games:
            for seated in game["players"]:
                if seated["player_id"] in scripts:
                    pick(scripts[seated["player_id"]], game["table_id"], LOW)
        phone.page.get_by_text(f"Round {number + 1} has begun.").wait_for()
        phone.press(phone.link("Go to your table"))
        phone.page.get_by_role("button", name=str(HIGH)).click()
        eventually(lambda: not any(t["your_turn"] and t["tournament"] for t in my_tables(laptop)))
        phone.go(link)

    for tab in (phone, olga):
        expect(tab.page.get_by_text("Mia wins the tournament.")).to_be_visible()
    assert sizes == [[3, 3, 3, 4], [4, 4, 4], [4, 4, 4]]
    last = rudi.get(path)["standings"][-1]
    assert (last["player_id"], last["rank"], last["points"]) == (no_show.player_id, 13, 0)
    with olga.page.expect_download() as download:
        olga.link("Standings (CSV)").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 14


def my_tables(tab):
    return tab.page.request.get(f"{tab.url}/api/v1/me/tables").json()["items"]


def test_a_stranger_reads_the_rules_and_joins_through_the_provider(club, visit):
    tab = visit("/leaderboards", system=club, size=PHONE, language="it", tolerate=["403"])
    expect(tab.page).to_have_title(f"Accedi · {NAME}")
    tab.link("Regole e privacy").click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("House rules")
    expect(tab.page.get_by_role("article")).to_contain_text('<script>alert("unkind")</script>')
    tab.assert_accessible()

    def through_the_provider(path):
        tab.go(path).button("Accedi con Town ID").click()
        tab.page.get_by_label("Account").fill("nico")
        tab.button("Allow").click()

    through_the_provider("/leaderboards")
    expect(tab.page.get_by_role("alert")).to_contain_text("Nessun giocatore ha quell’account")
    tab.assert_accessible()
    through_the_provider(f"/leaderboards#invite={club.invitation}")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Classifiche")
    assert tab.page.url == f"{club.url}/leaderboards"
    expect(tab.go("/me").page.get_by_text("Puoi accedere con Town ID.")).to_be_visible()
    tab.assert_accessible()
