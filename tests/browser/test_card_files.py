"""An owner's card file, from the lobby's download to a table."""

import re

from msgspec.structs import replace
from playwright.sync_api import expect

from tests.support.browser import PHONE
from turnstream.engine.cards import export_workbook, shipped_cards
from turnstream.engine.registry import load_ruleset


def test_a_workbook_is_refused_in_italian_then_mended_and_chosen_again(server, visit, tmp_path):
    ada, rules = server.player("Ada"), load_ruleset("railways")
    tab = visit("/", ada, size=PHONE, language="it", tolerate=["422"])
    page = tab.page
    page.get_by_role("article", name="Railways").locator("button").last.click()
    with page.expect_download() as download:
        page.get_by_role("link", name=".xlsx").click()
    assert download.value.suggested_filename == "railways-cards.xlsx"
    assert download.value.path().read_bytes() == export_workbook(rules, language="it")

    file, alert = tmp_path / "carte.xlsx", page.get_by_role("alert")
    share, *rest = shipped_cards(rules)

    def save_and_choose(**changes):
        first = replace(share, **changes)
        file.write_bytes(export_workbook(rules, [first, *rest]))
        with page.expect_file_chooser() as chooser:
            page.locator("[type=file]").click()
        chooser.value.set_files(file)
        expect(alert).to_be_hidden()
        page.locator("dialog .primary").click()

    save_and_choose(cost=450)
    expect(alert).to_contain_text(
        "Controlla riga 2, colonna cost. «450» non è un numero intero da 0 fino a 5000,"
    )
    save_and_choose(name="<b>Atlantik")
    expect(alert).to_contain_text("riga 2, colonna name. «<b>Atlantik» è una compagnia di troppo.")
    tab.assert_in_view(alert)
    page.locator("[type=file]").dispatch_event("click")
    page.locator("[type=file]").dispatch_event("cancel")
    expect(page.locator("[type=file]")).to_have_value(re.compile("carte.xlsx"))

    save_and_choose(minimum=300)
    page.wait_for_url(re.compile("/tables/"))
    assert ada.table(page.url.rsplit("/", 1)[1])["cards"][0]["minimum"] == 300
