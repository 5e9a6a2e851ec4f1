"""Workbooks, read and written.

LibreOffice 7.4 saved the files in `saved/`, with `soffice --headless --convert-to`, from a sheet
with a title, a formula shown as euros, a note and a second sheet. `cards.csv` is Windows-1252, and
`cards.txt` is UTF-16. In `failed.*` the formula divides by zero.
"""

import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from tests.fixtures.cards import CARDS, RULES, Card, Kind
from turnstream.contracts import limits
from turnstream.engine.cards import BadCards, card_set, export_workbook

SAVED = Path(__file__).with_name("saved")
HEADER = list(Card.__struct_fields__)
SHEET = "xl/worksheets/sheet1.xml"


def workbook(*rows, more=lambda book, sheet: None):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.add_worksheet("About").write("A1", "My box")
        sheet = book.add_worksheet("Cards")
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)
        more(book, sheet)
    return out.getvalue()


def edited(name, part, pattern, replacement):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(SAVED / name) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        text, count = re.subn(pattern, replacement, old.read(part).decode(), count=1)
        assert count
        for one in old.namelist():
            new.writestr(one, text if one == part else old.read(one))
    return out.getvalue()


def refusal(data):
    with pytest.raises(BadCards) as error:
        card_set(RULES, data)
    return error.value


@pytest.mark.parametrize("kind", ["ods", "xlsx", "xls", "csv", "txt"])
def test_a_file_that_libreoffice_saved_reads_as_the_clean_one(kind):
    assert card_set(RULES, (SAVED / f"cards.{kind}").read_bytes()) == CARDS


@pytest.mark.parametrize("kind", ["ods", "xlsx"])
def test_a_failed_formula_is_not_taken_for_a_blank(kind):
    told = str(refusal((SAVED / f"failed.{kind}").read_bytes()))
    assert told.startswith("row 4, column cost: '#DIV/0!' is not a whole number")


def test_a_formula_that_was_never_worked_out_is_not_taken_for_a_blank():
    data = edited("cards.xlsx", SHEET, r"<f [^>]*>([^<]*)</f><v>1000</v>", r"<f>\1</f><v/>")
    assert str(refusal(data)).startswith("row 4, column cost: '=10*100' is not a whole number")


def test_a_fraction_is_not_taken_for_thousands():
    faults = refusal(workbook(["A", "city", 0, 1.125], ["B", "city", 0, 0.1 * 3 * 10])).faults
    assert [(fault.row, fault.column, fault.code) for fault in faults] == [
        (2, "bonus", "not_a_number")
    ]


def test_merged_cells_hidden_sheets_and_garbled_accents():
    def more(book, sheet):
        sheet.merge_range("C2:C3", 300)
        copy = book.add_worksheet("Old")
        copy.write_row(0, 0, HEADER)
        copy.hide()

    cards = card_set(RULES, workbook(["QuÃ©bec", "city"], [1830, "city"], more=more))
    assert cards == (Card("Québec", Kind.CITY, 300), Card("1830", Kind.CITY, 300))


def test_two_sheets_of_cards_are_not_chosen_between():
    data = workbook(
        ["A", "city"], more=lambda book, _: book.add_worksheet("B").write_row(0, 0, HEADER)
    )
    assert "the sheets 'Cards' and 'B' both have cards" in str(refusal(data))


HUGE = {
    "the last cell": ("cards.xlsx", SHEET, 'r="I4"', 'r="XFD1048576"'),
    "a far cell": ("cards.xlsx", SHEET, 'r="I4"', 'r="I9000"'),
    "padding": (
        "cards.xlsx",
        SHEET,
        "<sheetData>",
        "<sheetData>" + " " * limits.WORKBOOK_UNPACKED_BYTES,
    ),
    "a long text": ("cards.xlsx", "xl/sharedStrings.xml", "Wien", "x" * limits.CARD_SET_BYTES),
    "repeated rows": (
        "cards.ods",
        "content.xml",
        "<table:table-row ",
        '<table:table-row table:number-rows-repeated="1000000" ',
    ),
}


@pytest.mark.parametrize("way", HUGE)
def test_a_small_file_that_holds_a_huge_sheet_is_refused(way):
    data = edited(*HUGE[way])
    assert len(data) < 32 * 1024
    assert [fault.code for fault in refusal(data).faults] == ["huge_workbook"]


def test_a_workbook_that_is_cut_short_is_called_damaged():
    assert refusal((SAVED / "cards.ods").read_bytes()[:5000]).faults[0].code == "bad_workbook"


def test_an_export_has_notes_and_lists_and_no_formula_and_reads_back_the_same():
    names = ["=1+1", "+A", "@A", "{=A1}", "'=A", '="A"', "007", "http://a.example", "<r>&</r>"]
    cards = (*CARDS, *(Card(name, Kind.CITY, home_port=name) for name in names))
    data = export_workbook(RULES, cards)
    assert card_set(RULES, data) == cards
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        sheet, notes = parts.read(SHEET).decode(), parts.read("xl/comments1.xml").decode()
    assert "<f>" not in sheet and "<f " not in sheet and "hyperlink" not in sheet
    assert re.findall(r'type="list"[^>]*sqref="(\w)2:', sheet) == ["B", "F"]
    assert re.findall(r'<comment ref="(\w)1"', notes) == list("ABCDEFG")
    assert "A whole number from 0 up to 5000 in steps of 100. It may be left blank." in notes


def test_a_game_that_only_uses_its_own_cards_loads_no_library_for_files():
    program = """
import sys
from turnstream.engine.registry import load_ruleset
from turnstream.host import announcing, planning
announcing.assets_of(load_ruleset("railways"))
print({"chardet", "ftfy", "python_calamine", "xlsxwriter"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
