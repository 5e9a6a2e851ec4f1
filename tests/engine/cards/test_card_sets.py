import base64
import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fixtures.bids import RULES as NO_CARDS
from tests.fixtures.cards import CARDS, RULES, Card, Kind
from turnstream.contracts import limits
from turnstream.engine.cards import BadCards, card_set, export_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.shapes import to_plain

HEADER = "name,kind,cost,bonus,copies,gold,home_port\n"
CLEAN = HEADER + 'Montréal,city,1000,-2,3,true,\n"Wien, Ost",start_city,,,1,,Köln\n'


def resaved(edit=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(edit, csv.reader(io.StringIO(CLEAN))))
    return out.getvalue()


def one_card(**cells):
    row = {"name": "Rome", "kind": "city", **cells}
    return HEADER + ",".join(f'"{row.get(name, "")}"' for name in Card.__struct_fields__) + "\n"


SAME = {
    "text": CLEAN,
    "structs": CARDS,
    "objects": to_plain(list(CARDS)),
    "base64": {"base64": base64.b64encode(CLEAN.encode("utf-16")).decode()},
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "mixed encodings": CLEAN.encode().replace("ö".encode(), b"\xf6"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "semicolons": resaved(delimiter=";"),
    "a sep line": "sep=;\n" + resaved(delimiter=";"),
    "tabs": resaved(delimiter="\t"),
    "old mac lines": resaved(lineterminator="\r"),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    "padded": resaved(lambda row: [f" {cell}\xa0" for cell in row]),
    "spaces around quotes": CLEAN.replace('"Wien, Ost"', ' "Wien, Ost" '),
    "other column order": resaved(lambda row: row[::-1]),
    "blank and other columns": resaved(lambda row: ["", *row, "notes", ""]),
    "header case": CLEAN.replace("name,kind", "NAME,Kind").replace("home_port", "Home port"),
    "choice case": CLEAN.replace("start_city", "Start City").replace("true", "VERO"),
    "a title": "My cards; name, kind\n,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,,\n"),
    "a repeated header": CLEAN.replace('\n"Wien', "\n" + HEADER + '"Wien'),
    "a row of totals": CLEAN + "Total,,1000,-2,4,,\n",
    "full-width letters": CLEAN.replace("city", "ｃｉｔｙ"),
    "no trailing blanks": CLEAN.replace("true,\n", "true\n"),
}


@pytest.mark.parametrize("way", SAME)
def test_a_file_as_spreadsheets_save_it_reads_as_the_clean_one(way):
    assert card_set(RULES, SAME[way]) == CARDS


@pytest.mark.parametrize(
    "text",
    ["$1,000", "1.000", "1,000.00", "1.000,00 €", "1\u202f000", "1'000", "1000.0", "1.00E+03"],
)
def test_a_thousand(text):
    assert card_set(RULES, one_card(cost=text))[0].cost == 1000


@pytest.mark.parametrize(
    ("text", "number"),
    [("−3", -3), ("($3)", -3), ("+3", 3), ("$ -", 0), ("0.000", 0), ("1.500", 1500), ("3,0", 3)],
)
def test_other_numbers(text, number):
    assert card_set(RULES, one_card(bonus=text))[0].bonus == number


def test_a_column_shown_with_three_decimals_is_not_read_as_thousands():
    text = HEADER + "A,city,,,2.000,,\nB,city,,,3.000,,\n"
    assert [card.copies for card in card_set(RULES, text)] == [2, 3]


REFUSED = [
    (one_card(bonus="1.000"), "row 2, column bonus: '1.000' could be 1 or 1000"),
    (one_card(copies="2,000"), "row 2, column copies: '2,000' could be 2 or 2000"),
    (one_card(bonus="1.5"), "row 2, column bonus: '1.5' is not a whole number"),
    (one_card(bonus="1,00,0"), "is not a whole number"),
    (one_card(bonus="1e99"), "is not a whole number"),
    (one_card(cost="150"), "150 is not a whole number from 0 up to 5000 in steps of 100"),
    (one_card(kind="town"), "row 2, column kind: 'town' is not one of city, start_city"),
    (one_card(gold="maybe"), "column gold: 'maybe' is neither true nor false"),
    ("Title\n\n" + one_card(name=""), "row 4, column name: it is blank"),
    (one_card(name="a\x1b[2J"), "column name: 'a\\x1b[2J' has a character that cannot be read"),
    (CLEAN.replace("cost", "cots"), "row 1, column cost: the header lacks it; is 'cots' meant?"),
    (CLEAN.replace("home_port", "home_port,Cost"), "column cost: the header has it 2 times"),
    (CLEAN + "Rome,city,,1,001,,,\n", "row 4, column 8: the header has only 7 columns"),
    (CLEAN + "Rome,city,10", "row 4, column bonus: the row ends early"),
    (CLEAN + '"Rome,city,,,,,\n', "row 4: a quotation mark is not closed"),
    (CLEAN.removeprefix(HEADER), "needs a header row with the columns name, kind"),
    (CLEAN + "Total,town,,,,,\n", "row 4, column kind: 'town' is not one of"),
    (HEADER, "has no cards"),
    (b"", "is empty"),
    (b"PK\x03\x04", "save it as CSV"),
    (b"%PDF-1.4\n", "save it as CSV"),
    (gzip.compress(CLEAN.encode(), mtime=0), "save it as CSV"),
    ("person,age,track\nmonk,old,2\n", "a sheet for another game: its columns are person, age"),
    ("Mine\nname;suit;rank;value\nAce;cups;1;11\n", "a sheet for another game"),
    ([{"\x1b[2J": 1}], "row 1, column \\x1b[2J: there is no such column"),
    (one_card(kind="start_city"), "no game can be played with these cards: there is no city"),
    (HEADER + "A,city,,,,,\n" * (limits.CARD_SET_ROWS + 1), "may have 1,000 rows, got 1,001"),
    (b" " * (limits.CARD_SET_BYTES + 1), "at most 256 KiB"),
    ([{"name": "A", "kind": "city", "cots": 100}], "row 1, column cots: there is no such column"),
    ([{"name": "A", "kind": "city", "cost": "100"}], "row 1, column cost: '100' is not a whole"),
    ([{"name": "A"}], "row 1: Object missing required field `kind`"),
    ([3], "row 1: a card is an object"),
    ({"base64": "é"}, "not valid base64"),
    (7, "cards must be a list"),
]


@pytest.mark.parametrize(("cards", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_doubtful_set_is_refused_with_row_column_and_cause(cards, message):
    with pytest.raises(BadInput) as error:
        card_set(RULES, cards)
    assert message in str(error.value)


@pytest.mark.parametrize("name", ["=1+1", "+A", "-A", "@A", "'=A", '="A"'])
def test_text_that_begins_like_a_formula_stays_text(name):
    cards = (Card(name, Kind.CITY, bonus=-2),)
    exported = export_cards(RULES, cards)
    assert list(csv.reader(io.StringIO(exported)))[1][:4] == [f"'{name}", "city", "", "-2"]
    assert card_set(RULES, exported) == cards


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.from_regex(r"""[a1é"',;=|]( ?[a1é"',;=|]){0,5}""", fullmatch=True))
def test_an_export_reads_back_the_same(name):
    cards = (Card(name, Kind.CITY, home_port=name),)
    assert card_set(RULES, export_cards(RULES, cards).encode()) == cards


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(CLEAN)), st.binary(min_size=1, max_size=6))
def test_a_damaged_file_is_read_or_refused_in_one_line(at, junk):
    try:
        cards = card_set(RULES, CLEAN.encode()[:at] + junk + CLEAN.encode()[at:])
    except BadInput as error:
        assert "\n" not in str(error)
    else:
        assert len(cards) == len(CARDS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_no_name_sways_the_reading_of_the_bytes(encoding):
    for name in ("Città", "L’Aquila", "Œuvre™", "ÀÈÌÒÙ", "ÉÉÉ àèìòù €€€", "«Più» – ½", "CITTÀ"):
        assert card_set(RULES, one_card(name=name).encode(encoding))[0].name == name


def test_an_accent_at_the_end_of_a_large_file_is_read():
    text = (
        HEADER.replace("\n", ",notes\n") + f"A,city,,,,,,{'x' * 250}\n" * 900 + "Forlì,city,,,,,,\n"
    )
    assert card_set(RULES, text.encode("cp1252"))[-1].name == "Forlì"


def test_faults_come_with_a_code_a_place_and_values():
    with pytest.raises(BadCards) as error:
        card_set(RULES, one_card(name="", kind="town", cost="150", gold="maybe"))
    blank, kind, cost, more = error.value.faults
    assert (blank.code, blank.row, blank.column, more.code) == ("blank", 2, "name", "more")
    assert kind.values == {"text": "town", "choices": "city, start_city"}
    assert cost.values == {"text": "150", "least": 0, "most": 5000, "step": 100}


def test_a_check_that_yields_plain_sentences_gives_faults_with_no_place():
    with pytest.raises(BadCards) as error:
        card_set(RULES, one_card(kind="start_city"))
    assert to_plain(error.value.faults[0]) == {"code": "unplayable", "detail": "there is no city"}


def test_a_game_with_no_cards_says_so():
    with pytest.raises(BadInput, match="bids has no card set"):
        export_cards(NO_CARDS)
