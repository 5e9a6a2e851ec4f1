"""Between one cell's text and the value of a card's field."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import msgspec
from msgspec import inspect

_TRUTH = dict.fromkeys(("true", "yes", "y", "x", "1", "vero", "sì", "si"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "0", "falso"), False)
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_LONGEST_NUMBER = 40


class BadCell(Exception):
    """Its text is the cause."""


def as_word(text: str) -> str:
    """A column's name or a choice, whatever its case and spacing."""
    return re.sub(r"[\s_-]+", "_", text.translate(_INVISIBLE).strip().casefold())


def write_cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else str(value)


def clean_text(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    if any(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise BadCell(f"{_quoted(text)} has a character that cannot be read; save as UTF-8")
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

    def read(self, cell: str, others: Sequence[str]) -> Any:
        """The value of a cell that is not blank. `others` is the whole column."""
        text = clean_text(cell)
        if quoted := re.fullmatch(r'="([^"]*)"', text):  # How Excel is made to keep text as text.
            text = quoted[1]
        if isinstance(self._kind, inspect.IntType):
            return self.checked(self._number(text, others))
        if isinstance(self._kind, inspect.BoolType):
            if (truth := _TRUTH.get(text.casefold())) is None:
                raise BadCell(f"{_quoted(text)} is neither true nor false")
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
            raise BadCell(f"{_quoted(value)} {self._wanted() or f'is refused: {error}'}") from None

    def _choices(self) -> list[Any]:
        if isinstance(self._kind, inspect.EnumType):
            return [member.value for member in self._kind.cls]
        return list(self._kind.values) if isinstance(self._kind, inspect.LiteralType) else []

    def _wanted(self) -> str | None:
        kind = self._kind
        if choices := self._choices():
            return f"is not one of {', '.join(map(str, choices))}"
        if isinstance(kind, inspect.IntType):
            bounds = {"from": kind.ge, "above": kind.gt, "up to": kind.le, "below": kind.lt}
            bounds["in steps of"] = kind.multiple_of
            words = "".join(f" {word} {n}" for word, n in bounds.items() if n is not None)
            return f"is not a whole number{words}"
        if isinstance(kind, inspect.StrType) and kind.max_length and not kind.pattern:
            return f"is not a text of {kind.min_length or 0} to {kind.max_length} characters"
        return None

    def _fits(self, number: int) -> bool:
        try:
            self.checked(number)
        except BadCell:
            return False
        return True

    def _number(self, text: str, others: Sequence[str]) -> int:
        readings = _wholes(text)
        if not readings:
            raise BadCell(f"{_quoted(text)} {self._wanted()}")
        if len(readings) == 1:
            return readings[0]
        # 1.000 is one or a thousand. The field's bounds may rule out the first; the second is
        # ruled out only if, besides, the whole column has three decimals.
        small, large = readings
        if not self._fits(small):
            return large
        filled = [cell for cell in others if cell.strip()]
        decimals = len(filled) > 1 and all(re.search(r"\d[.,]000\D*$", cell) for cell in filled)
        if decimals and not self._fits(large):
            return small
        raise BadCell(f"{_quoted(text)} could be {small} or {large}; write it without a separator")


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


def _quoted(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 50 else text[:49] + "…"
