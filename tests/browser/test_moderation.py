"""Keeping order in the browser, and telling alike names apart."""

import re

import pytest
from playwright.sync_api import expect
from redis import Redis

from tests.moderation.doing import say
from tests.support.browser import PHONE
from tests.support.playing import started_table
from tests.support.showdowns import showdown
from turnstream.store import keys


@pytest.fixture(scope="module")
def mo(lab):
    moderator = lab.player("Mo")
    assert lab.run("moderators", "add", moderator.player_id).returncode == 0
    yield moderator
    moderator.send("DELETE", "/me")


def message(tab, text):
    return tab.page.locator(".ts-message", has_text=text)


def choose(tab, text):
    message(tab, text).get_by_role("button").click()
    return tab.page.get_by_role("dialog")


def test_a_troll_is_reported_silenced_renamed_and_banned(visit, lab, mo, ada, bo):
    table_id, troll = started_table([ada, bo], "showdown"), lab.player("Organiser")
    for text in ("You are all <b>fools</b>", "Fools, I say", "And cheats"):
        say(troll, table_id, text)
    say(mo, table_id, "Keep it civil")
    path = f"/tables/{table_id}"
    player = visit(path, ada, lab, size=PHONE)
    heckler = visit(path, troll, lab, tolerate=("403", "401"))
    for tab in (player, heckler):
        tab.open_panel("Chat")
    expect(player.page.locator(".ts-message:has(.ts-moderator) p")).to_have_text(["Keep it civil"])
    player.assert_accessible()
    choose(player, "<b>fools</b>")
    player.button("Report").click()
    player.page.get_by_label("What is wrong?").fill("He never stops")
    player.button("Send the report").click()
    expect(player.page.get_by_role("dialog")).to_have_count(0)

    desk = visit("/", mo, lab, size=PHONE)
    desk.page.get_by_role("link", name=re.compile("Moderation, open reports: [1-9]")).click()
    filed = desk.page.locator("li", has_text="He never stops")
    expect(filed.locator("blockquote")).to_have_text("You are all <b>fools</b>")
    desk.assert_accessible()
    filed.get_by_role("button", name="Delete the message").click()
    expect(message(player, "<b>fools</b>")).to_have_count(0)
    filed.get_by_role("link", name="Open the table").click()
    desk.open_panel("Chat")
    dialog = choose(desk, "And cheats")
    expect(desk.button("Mute")).to_be_visible()
    desk.assert_accessible()
    desk.button("Delete all theirs here").click()
    desk.button("Yes, delete them").click()
    expect(player.page.locator(".ts-message")).to_have_count(1)
    desk.button("Mute").click()
    expect(dialog).to_contain_text("Muted until")
    heckler.page.get_by_label("Write a message").fill("More")
    heckler.button("Send").click()
    expect(heckler.page.get_by_text("A moderator has muted you until")).to_be_visible()

    player.page.get_by_label("Open to spectators").click()
    expect(heckler.page.get_by_text("This chat is closed")).to_be_visible()
    expect(player.page.get_by_label("Open to spectators")).not_to_be_checked()

    desk.link("The player's page").click()
    desk.page.get_by_label("New name").fill("Guest")
    desk.button("Rename").click()
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("Guest")
    desk.button("Ban").click()
    desk.button("Yes, ban them").click()
    expect(desk.button("Lift the ban")).to_be_visible()
    expect(heckler.page.get_by_role("alert")).to_be_visible()

    desk.go("/moderation")
    filed.get_by_role("button", name="Close the report").click()
    expect(filed).to_have_count(0)
    desk.button("Players").click()
    desk.page.get_by_label("Part of a name").fill(troll.player_id)
    desk.button("Find").click()
    expect(desk.page.locator(".ts-items li")).to_have_count(1)
    desk.button("Moderate").click()
    desk.button("Lift the ban").click()
    expect(desk.button("Ban")).to_be_visible()
    desk.button("Close").click()
    desk.button("Record").click()
    deeds = ["Lifted the ban", "Closed a report", "Banned", "Renamed", "Muted (1 hour)"]
    expect(desk.page.locator(".ts-items b")).to_contain_text(deeds)
    desk.assert_accessible()


def test_a_moderator_invites_ends_and_voids_in_italian(visit, lab, mo, ada, bo):
    hidden, running = showdown([ada, bo], public=False), started_table([ada, bo], "showdown")
    desk = visit("/moderation", mo, lab, size=PHONE, language="it", theme="dark")
    desk.button("Inviti").click()
    desk.page.get_by_label("Per chi è").fill("Eva")
    desk.button("Crea un invito").click()
    expect(desk.page.get_by_label("Link di invito")).to_have_value(re.compile(r"/#invite=.{16}$"))
    invitation = desk.page.locator(".ts-items li", has_text="Eva")
    expect(invitation).to_be_visible()
    desk.assert_accessible()
    invitation.get_by_role("button").click()
    desk.button("Sì, revocalo").click()
    expect(invitation).to_have_count(0)

    desk.go(f"/tables/{running}").open_panel("Tavolo")
    desk.button("Chiudi il tavolo").click()
    desk.button("Sì, chiudilo").click()
    expect(desk.page.locator(".ts-outcome")).to_be_visible()
    assert ada.table(running)["status"] == "abandoned"

    loser = visit(f"/tables/{hidden}", bo, lab)
    stranger = visit(f"/players/{ada.player_id}", None, lab, size=PHONE)
    expect(stranger.page.locator(".ts-history")).to_contain_text("Private table")
    assert hidden not in stranger.page.content()
    stranger.assert_accessible()
    desk.go(f"/players/{ada.player_id}")
    desk.button("Invalida il risultato").click()
    desk.button("Sì, invalidalo").click()
    expect(desk.page.locator(".ts-history")).to_contain_text("Invalidata")
    expect(loser.page.get_by_text("A moderator has voided this result")).to_be_visible()


def test_alike_names_are_told_apart_and_a_block_is_lifted_on_the_account_page(visit, lab, ada):
    twin, cyrillic, blank = (lab.player(name) for name in ("Ada", "\u0410d\u0430", "Blank"))
    with Redis.from_url(lab.redis_url) as redis:  # An older release took these names.
        redis.hset(keys.player(twin.player_id), "name", "A\u200bda")
        redis.hset(keys.player(blank.player_id), "name", "\u3164")
    table_id = ada.create_table("showdown", 3)
    twin.join(table_id)
    for number, author in enumerate((twin, cyrillic, blank)):
        say(author, table_id, f"Line {number}")
    tab = visit(f"/tables/{table_id}", ada, lab)
    expect(tab.page.locator(".ts-room .ts-seat bdi")).to_contain_text(["Ada (1)", "da (2)"])
    tags = [f"(#{one.player_id[1:5]}" for one in (twin, cyrillic)]
    expect(tab.page.locator(".ts-message b")).to_contain_text([*tags, "Nameless"])

    choose(tab, "Line 1")
    tab.button("Block").click()
    expect(message(tab, "Line 1")).to_have_count(0)
    tab.go("/me").button("Unblock").click()
    expect(tab.page.get_by_role("heading", name="Blocked players")).to_have_count(0)
    assert ada.get("/me/moderation")["blocked"] == []

    distinct = (
        "async (names) => new Set(names.map((await import('/static/core/names.js')).likeness)).size"
    )
    for alike in (
        ["José", "Jose\u0301", "J\u03bfsé", "Ｊｏｓé", "Jo\u200dsé", "josé"],
        ["Bill", "BiII", "Bi11", "\u0412ill", "𝐁𝐢𝐥𝐥"],
        ["Marco", "Mar\u03f2o", "M\u0430r\u0441\u043e", "Mar co"],
        ["Tom", "Torn", "T0m"],
        ["김민준", "\u1100\u1175\u11b7민준"],
    ):
        assert tab.page.evaluate(distinct, alike) == 1, alike
    unlike = ["Ada", "Ida", "Anna", "Hanna", "李", "季", "राम", "रीमा", "علی", "عمر", "🐱", "🐶"]
    assert tab.page.evaluate(distinct, unlike) == len(unlike)
    tagged = (
        "async (names) => (await import('/static/core/names.js')).tagAlike(names, (at) => at + 1)"
    )
    shown = tab.page.evaluate(tagged, ["Ada", "Ada", "Ada (1)", "Bo"])
    assert shown == ["Ada (1)", "Ada (2)", "Ada (1) (3)", "Bo"]
