"""A tournament from its form to its winner, on a phone and on a desktop."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.showdowns import HIGH, LOW, pick
from tests.support.waiting import eventually


def test_an_organiser_holds_a_tournament(visit, lab):
    organiser = visit("/tournaments", lab.player("Olga"), lab)
    organiser.press("New tournament")
    organiser.page.get_by_label("Name of the tournament").fill("<b>Spring</b> cup")
    organiser.page.get_by_label("Game", exact=True).select_option("showdown")
    organiser.page.get_by_role("radio", name="2", exact=True).check()
    organiser.page.get_by_label("Rounds").fill("2")
    organiser.assert_accessible()
    organiser.button("Make the tournament").click()
    expect(organiser.page.get_by_role("heading", level=1)).to_have_text("<b>Spring</b> cup")
    expect(organiser.button("Start the tournament")).to_be_disabled()
    link = organiser.page.get_by_label("Players sign up by this link").input_value()
    path = link.removeprefix(lab.url)

    guest = visit(link, None, lab, size=PHONE, language="it")
    guest.page.locator("[name=name]").fill("Niccolò")
    guest.assert_accessible()
    guest.press("Iscriviti")
    expect(guest.page.get_by_text("La tua iscrizione è registrata")).to_be_visible()
    others = {one.player_id: one for one in map(lab.player, ("Ada", "Bo", "Cy" * 20, "Rude"))}
    for player in others.values():
        player.post(f"{path}/join")
    organiser.button("Remove Rude").click()
    organiser.press("Yes, remove")
    expect(organiser.page.get_by_role("heading", name="4 players")).to_be_visible()
    organiser.button("Start the tournament").click()
    organiser.press("Yes, start")

    def play_the_others(number):
        """Niccolò's opponents lose."""
        rounds = eventually(lambda: lab.client().get(path)["rounds"][number - 1 :])
        for game in rounds[0]["games"]:
            seated = [others[p["player_id"]] for p in game["players"] if p["player_id"] in others]
            for player, picked in zip(seated, (LOW, HIGH), strict=False):
                pick(player, game["table_id"], picked)

    for number in (1, 2):
        expect(guest.page.get_by_text(f"Il turno {number} è cominciato.")).to_be_visible(
            timeout=20_000
        )
        guest.assert_accessible()
        guest.press(guest.link("Vai al tuo tavolo"))
        guest.wait_for_turn()
        play_the_others(number)
        if number == 2:
            organiser.assert_accessible()
        guest.page.get_by_role("button", name=str(HIGH)).click()
    guest.press(guest.link("Torneo, turno 2"))
    expect(guest.page.get_by_text("Niccolò vince il torneo.")).to_be_visible(timeout=20_000)
    guest.assert_accessible()
    with guest.page.expect_download() as download:
        guest.link("Classifica (CSV)").click()
    assert '1;"Niccolò";' in download.value.path().read_text("utf-8-sig")

    guest.page.get_by_role("link", name="Tavolo 1").click()
    guest.link("Rivedi e verifica").click()
    guest.button("Verifica superata").wait_for()
    guest.go("/tournaments")
    expect(guest.page.get_by_role("link", name="<b>Spring</b> cup")).to_have_count(2)
    guest.assert_accessible()
