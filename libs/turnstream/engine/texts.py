"""A game's texts, and the template language that docs/boards.md describes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from turnstream.engine.ruleset import AnyRuleset

_FIELD = re.compile(r"\{(\w+)(?::([\w.]+))?\}")
# A stranger's texts may refer to one another without end.
_DEEPEST = 16
_MOST_LOOKED_UP = 100_000


def load_texts(rules: AnyRuleset) -> dict[str, dict[str, str]]:
    """A game's texts, by language. Those in `texts/vN` replace the usual ones in version N."""
    folder = rules.folder / "texts"
    pinned = read_texts(folder / f"v{rules.version}")
    return {
        code: {**texts, **pinned.get(code, {}), **rules.own_texts(code)}
        for code, texts in read_texts(folder).items()
    }


def read_texts(folder: Path) -> dict[str, dict[str, str]]:
    """The files `LANGUAGE.json` of a folder, by language."""
    return {
        path.stem: msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, str])
        for path in sorted(folder.glob("*.json"))
    }


def fill(
    template: str, data: Mapping[str, Any], texts: Mapping[str, str], names: Sequence[str]
) -> str:
    """A template with its fields filled in. `names` are the players' names, by seat."""
    left = _MOST_LOOKED_UP

    def filled(template: str, data: Mapping[str, Any], depth: int) -> str:
        return _FIELD.sub(lambda field: show(data.get(field[1]), field[2], data, depth), template)

    def show(value: Any, style: str | None, data: Mapping[str, Any], depth: int) -> str:
        nonlocal left
        if style == "count":
            return str(len(value or ()))
        if style == "per_seat":
            pairs = value.items() if isinstance(value, dict) else enumerate(value or ())
            return ", ".join(f"{names[int(seat)]} {n}" for seat, n in pairs if n) or "0"
        if isinstance(value, list | tuple):
            if not value:
                return texts.get(f"{style}.none", "")
            return ", ".join(show(item, style, data, depth) for item in value)
        if style == "seat" and isinstance(value, int):
            return names[value]
        word = value if isinstance(value, str) else msgspec.json.encode(value).decode()
        nested = texts.get(f"{style}.{word}", texts.get(f"{style}.other")) if style else None
        if nested is None:
            return word
        left -= len(nested)
        if not depth or left < 0:
            return "…"
        inner = value if isinstance(value, dict) else {"value": value}
        return filled(nested, {**data, **inner}, depth - 1)

    return filled(template, data, _DEEPEST)
