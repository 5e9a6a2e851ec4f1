"""The web client's texts are complete, in every language."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

from turnstream.contracts.entries import TABLE_ENTRIES
from turnstream.contracts.notices import NoticeType

ROOT = Path(__file__).parents[2]
WEB = ROOT / "services/turnstream/gateway/web"
ENTRIES = {
    folder.name: [
        entry
        for path in folder.glob("*.json")
        for entry in json.loads(path.read_text("utf-8"), object_pairs_hook=list)
    ]
    for folder in (WEB / "texts").iterdir()
}
TEXTS = {language: dict(entries) for language, entries in ENTRIES.items()}
ENGLISH = TEXTS["en"]


def fields(texts):
    return {key: set(re.findall(r"\{(\w+)", text)) for key, text in texts.items()}


@pytest.mark.parametrize("language", sorted(TEXTS.keys() - {"en"}))
def test_a_language_has_every_text_with_the_same_fields(language):
    assert fields(TEXTS[language]) == fields(ENGLISH)


@pytest.mark.parametrize("language", sorted(TEXTS))
def test_no_text_is_given_twice(language):
    assert sorted(key for key, _ in ENTRIES[language]) == sorted(TEXTS[language])


def test_every_text_that_the_code_names_exists():
    code = "".join(
        path.read_text("utf-8") for path in WEB.rglob("*.js") if "vendor" not in path.parts
    )
    named = set(re.findall(r'\bt\("([\w.]+)"', code))
    for topic in re.findall(r'\bconfirmed\("(\w+)"', code):
        named |= {f"confirm.{topic}.{part}" for part in ("title", "body", "yes")}
    assert len(named) > 100
    assert named - ENGLISH.keys() == set()


def test_every_documented_error_has_a_sentence():
    rows = re.findall(r"^\| \d{3} \|(.*)", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE)
    codes = set(re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", "".join(rows))))
    assert "out_of_turn" in codes
    assert {code for code in codes if f"error.{code}" not in ENGLISH} == set()


def test_every_platform_entry_has_a_sentence():
    untold = {name for name in TABLE_ENTRIES if f"entry.{name}" not in ENGLISH}
    assert untold == {"MoveMade", "TableDealt"}


def test_every_kind_of_notice_has_a_sentence():
    kinds = get_args(NoticeType)
    assert "your_turn" in kinds
    assert {kind for kind in kinds if f"notice.{kind}" not in ENGLISH} == set()
