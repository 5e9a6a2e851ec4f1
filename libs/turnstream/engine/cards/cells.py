"""Between one cell's text and the value of a card's field."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import inspect

from turnstream.engine.errors import printable

_TRUTH = dict.fromkeys(("true", "yes", "y", "x", "1", "vero", "sì", "si"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "0", "falso"), False)
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_LONGEST_NUMBER = 40


class BadCell(Exception):
    """Its text is the cause. With the `code` and the `values` it can be told in any language."""

    def __init__(self, cause: str = "", code: str = "bad_value", **values: Any) -> None:
        super().__init__(cause)
        self.code, self.values = code, values


def as_word(text: str) -> str:
    """A column's name or a choice, whatever its case and spacing."""
    plain = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    return re.sub(r"[\s_-]+", "_", plain.strip().casefold())


def write_cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else str(value)


def clean_text(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    if any(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise _bad(text, "has a character that cannot be read; save as UTF-8", "bad_character")
    return text


class Column:
    """One field of a game's card."""

    def __init__(self, field: msgspec.structs.FieldInfo) -> None:
        self.name, self.required, self._type = field.encode_name, field.required, field.type
        kind = inspect.type_info(field.type)
        kinds = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
        self.nullable = any(isinstance(one, inspect.NoneType) for one in kinds)
        kind = next(one for one in kinds if not isinstance(one, inspect.NoneType))
        self._kind = kind.type if isinstance(kind, inspect.Metadata) else kind
        self.limits = _limits(self._kind, self._choices())
        """What a text about the column can name: `choices`, `least`, `most` and `step`."""

    def read(self, cell: str, others: Sequence[str]) -> Any:
        """The value of a cell that is not blank. `others` is the whole column."""
        text = clean_text(cell)
        if quoted := re.fullmatch(r'="([^"]*)"', text):  # How Excel is made to keep text as text.
            text = quoted[1]
        if isinstance(self._kind, inspect.IntType):
            return self.checked(self._number(text, others))
        if isinstance(self._kind, inspect.BoolType):
            if (truth := _TRUTH.get(text.casefold())) is None:
                raise _bad(text, "is neither true nor false", "not_true_or_false")
            return truth
        if choices := self._choices():
            for choice in choices:
                if as_word(str(choice)) == as_word(text) or _wholes(text) == [choice]:
                    return self.checked(choice)
        return self.checked(text[1:] if text[:1] == "'" and _FORMULA.match(text) else text)

    def checked(self, value: Any) -> Any:
        try:
            return msgspec.convert(value, self._type)
        except msgspec.ValidationError as error:
            raise self._unwanted(value, f"is refused: {error}") from None

    def offered(self) -> list[Any]:
        """The values for a drop-down list."""
        return [True, False] if isinstance(self._kind, inspect.BoolType) else self._choices()

    def bounds(self) -> tuple[int | None, int | None] | None:
        is_number = isinstance(self._kind, inspect.IntType)
        return (self.limits["least"], self.limits["most"]) if is_number else None

    def described(self) -> str:
        """A note on the column, for a game that has no text for it."""
        other = "true or false" if isinstance(self._kind, inspect.BoolType) else "a text"
        _, wanted = self._wanted() or (None, other)
        blank = "" if self.required and not self.nullable else " It may be left blank."
        return f"{wanted[0].upper()}{wanted[1:]}.{blank}"

    def _choices(self) -> list[Any]:
        if isinstance(self._kind, inspect.EnumType):
            return [member.value for member in self._kind.cls]
        return list(self._kind.values) if isinstance(self._kind, inspect.LiteralType) else []

    def _wanted(self) -> tuple[str, str] | None:
        """The code of the fault for any other value, and what the column takes."""
        kind = self._kind
        if self._choices():
            return "not_a_choice", f"one of {self.limits['choices']}"
        if isinstance(kind, inspect.IntType):
            bounds = {"from": kind.ge, "above": kind.gt, "up to": kind.le, "below": kind.lt}
            bounds["in steps of"] = kind.multiple_of
            words = "".join(f" {word} {n}" for word, n in bounds.items() if n is not None)
            return "not_a_number", f"a whole number{words}"
        if isinstance(kind, inspect.StrType) and kind.max_length and not kind.pattern:
            return "bad_length", f"a text of {kind.min_length or 0} to {kind.max_length} characters"
        return None

    def _unwanted(self, value: Any, otherwise: str = "is refused") -> BadCell:
        if wanted := self._wanted():
            return _bad(value, f"is not {wanted[1]}", wanted[0], **self.limits)
        return _bad(value, otherwise, "bad_value")

    def _fits(self, number: int) -> bool:
        try:
            self.checked(number)
        except BadCell:
            return False
        return True

    def _number(self, text: str, others: Sequence[str]) -> int:
        readings = _wholes(text)
        if not readings:
            raise self._unwanted(text)
        if len(readings) == 1:
            return readings[0]
        # 1.000 is one or a thousand. The field's bounds may rule out the first; the second is
        # ruled out only if, besides, the whole column has three decimals.
        small, large = readings
        if not self._fits(small):
            return large
        if not self._fits(large) and _has_three_decimals(tuple(others)):
            return small
        cause = f"could be {small} or {large}; write it without a separator"
        raise _bad(text, cause, "two_readings", small=small, large=large)


@lru_cache(maxsize=16)
def _has_three_decimals(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if cell.strip()]
    return len(filled) > 1 and all(re.search(r"\d[.,]000\D*$", cell) for cell in filled)


def _limits(kind: inspect.Type, choices: list[Any]) -> dict[str, Any]:
    if choices:
        return {"choices": ", ".join(map(str, choices))}
    if isinstance(kind, inspect.IntType):
        least = kind.ge if kind.gt is None else kind.gt + 1
        most = kind.le if kind.lt is None else kind.lt - 1
        return {"least": least, "most": most, "step": kind.multiple_of}
    if isinstance(kind, inspect.StrType):
        return {"least": kind.min_length or 0, "most": kind.max_length}
    return {}


def _wholes(text: str) -> list[int]:
    """Each whole number that the text can mean, with a point or a comma as decimal mark."""
    if len(text) > _LONGEST_NUMBER:
        return []
    bare = "".join(c for c in text if unicodedata.category(c) != "Sc").strip().removeprefix("'")
    bare = re.sub(r"^(US|USD|EUR)\b|\b(USD|EUR)$", "", bare).strip().replace("−", "-")
    if bare == "-" and bare != text:
        return [0]  # The accounting format's zero, `$ -`.
    bare = re.sub(r"^\((.*)\)$", r"-\1", bare)
    readings = set()
    for mark, separators in ((".", ", '’"), (",", ". '’")):
        grouped = "|".join(_GROUPED.format(re.escape(one)) for one in separators)
        form = rf"([+-]?) ?(\d+|{grouped})(?:{re.escape(mark)}(\d*))?([eE][+-]?\d{{1,2}})?"
        if parts := re.fullmatch(form, bare):
            sign, whole, fraction, exponent = parts.groups("")
            digits = "".join(filter(str.isdecimal, whole))
            number = Decimal(f"{sign}{digits}.{fraction}{exponent}")
            if number == int(number) and abs(number) < 2**53:
                readings.add(int(number))
    return sorted(readings, key=abs)


def _bad(value: Any, cause: str, code: str, **values: Any) -> BadCell:
    text = printable(_shortened(str(value)))
    return BadCell(f"{_shortened(repr(value))} {cause}", code, text=text, **values)


def _shortened(text: str) -> str:
    return text if len(text) <= 50 else text[:49] + "…"
