"""Which names are taken, and in what form."""

import pytest

from tests.moderation.doing import rename
from tests.support.playing import refusal
from tests.web import look_alikes
from turnstream.contracts.errors import Rejected
from turnstream.gateway.names import clean_name, usable_name

SHOW_NOTHING = [
    *"\u115f\u1160\u3164\uffa0\u2800\u200b\u200d\u2060\ufeff\u00ad\u034f\u17b4\u180e\ufe0f\ufffc",
    *"\u0301\u20dd\U000e0041\U0001d159\U0001d173",
    "\u3164 \u2800\u200d\u0301\u0301",
]
REAL = [
    *("José", "Ŋozi", "Nguyễn Thị", "Ἀλέξης", "Дмитрий", "李小龍", "김민준", "สมชาย", "שָׂרָה", "?"),
    "علی\u200cرضا",
    "ශ්\u200dරී",
    "\ufa19田",
    "葛\U000e0100城",
    "👩\u200d👩\u200d👧",
    "❤\ufe0f",
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "⠁⠙⠁",
]


@pytest.mark.parametrize("name", SHOW_NOTHING, ids=ascii)
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(Rejected, match="blank"):
        clean_name(name)
    assert usable_name(name) is None


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_real_name_is_kept_as_it_is(name):
    assert clean_name(name) == usable_name(name) == name


def test_what_cannot_be_seen_makes_no_other_name():
    forms = (
        "Jose\u0301",
        "Jo\u200bsé",
        "Jose\u200b\u0301",
        "\u3164José\u2800",
        "Jo\u00adsé \u2060",
    )
    assert set(map(clean_name, forms)) == {"José"}


def test_a_providers_name_is_mended_instead_of_refused():
    assert usable_name("\u202eAda\x00\nLovelace " + "x" * 60) == "Ada Lovelace " + "x" * 27


def test_the_api_applies_this_to_new_and_changed_names(lab, ada):
    assert refusal(lab.player, "\u3164").code == refusal(rename, ada, "\u2800").code == "bad_text"
    assert lab.player("A\u200bda").get("/me")["name"] == "Ada"


def test_the_pages_table_of_look_alikes_is_the_librarys():
    assert look_alikes.TABLE.read_text("utf-8") == look_alikes.module()
