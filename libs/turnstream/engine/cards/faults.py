"""What is wrong with a card set, as a sentence and in a form that can be translated."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Self

from turnstream.contracts.errors import CardProblem
from turnstream.engine.errors import BadInput, printable
from turnstream.engine.shapes import to_plain

PROBLEMS_SHOWN = 3


class CardFault(str):
    """A sentence for a game's `check` to yield, which also says where the fault is.

    `card` is the index of the card to mend, and `other` that of a card with which it clashes.
    The lobby shows the game's text `fault.CODE`, filled in with `column` and the `values`.
    """

    code: str
    card: int | None
    column: str | None
    other: int | None
    values: dict[str, Any]

    def __new__(
        cls,
        sentence: str,
        code: str = "unplayable",
        *,
        card: int | None = None,
        column: str | None = None,
        other: int | None = None,
        **values: Any,
    ) -> Self:
        self = super().__new__(cls, sentence)
        self.code, self.values = code, values
        self.card, self.column, self.other = card, column, other
        return self


class BadCards(BadInput):
    """A card set that is refused. Its text tells the `faults` in English."""

    def __init__(self, text: str, faults: Sequence[CardProblem] = ()) -> None:
        super().__init__(text)
        self.faults = tuple(faults)


def fault(
    code: str, detail: str, row: int | None = None, column: str | None = None, **values: Any
) -> CardProblem:
    return CardProblem(code, printable(detail), row, column and printable(column), values=values)


def refusal(
    code: str, detail: str, row: int | None = None, column: str | None = None, **values: Any
) -> BadCards:
    """The error for a fault after which nothing more can be read."""
    found = fault(code, detail, row, column, **values)
    return BadCards(_told(found), [found])


def placed(sentence: str, rows: Sequence[int]) -> CardProblem:
    """What a game's `check` has yielded. `rows` has the row of each card."""
    found = sentence if isinstance(sentence, CardFault) else CardFault(sentence)
    row, other = (None if index is None else rows[index] for index in (found.card, found.other))
    return CardProblem(
        found.code, printable(found), row, found.column, other, to_plain(found.values)
    )


def refuse_any(faults: Iterable[CardProblem], lead: str = "") -> None:
    found = list(islice(faults, PROBLEMS_SHOWN + 1))
    if len(found) > PROBLEMS_SHOWN:
        found[-1] = CardProblem("more", "and more")
    if found:
        raise BadCards(lead + "; ".join(map(_told, found)), found)


def _told(found: CardProblem) -> str:
    column = f", column {found.column}" if found.column else ""
    place = f"row {found.row}{column}: " if found.row else ""
    other = f" (see also row {found.other_row})" if found.other_row else ""
    return place + found.detail + other
