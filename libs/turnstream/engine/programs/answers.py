"""What each of a program's functions may answer."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self, TypeAlias

from msgspec import Meta, Struct
from msgspec.json import Decoder

from turnstream.contracts import limits
from turnstream.contracts.results import Standing
from turnstream.contracts.views import Blank
from turnstream.engine.cards.faults import CardFault
from turnstream.engine.programs.fields import Whole

MOST_EVENTS = 1000

_Seat: TypeAlias = Annotated[int, Meta(ge=0, lt=limits.SEATS)]
_Index: TypeAlias = Annotated[int, Meta(ge=0)]
_Word: TypeAlias = Annotated[str, Meta(max_length=64, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]
_Sentence: TypeAlias = Annotated[str, Meta(max_length=1000)]


class Refused(Struct, forbid_unknown_fields=True):
    rule: _Word
    reason: _Sentence


class Unplayable(Struct, forbid_unknown_fields=True):
    """A `CardFault`, as a program gives it."""

    reason: _Sentence
    code: _Word = "unplayable"
    card: _Index | None = None
    column: _Word | None = None
    other: _Index | None = None
    values: Annotated[dict[_Word, Any], Meta(max_length=64)] = {}

    @classmethod
    def of(cls, fault: CardFault) -> Self:
        return cls(str(fault), fault.code, fault.card, fault.column, fault.other, fault.values)

    def fault(self) -> CardFault:
        found = CardFault(
            self.reason, self.code, card=self.card, column=self.column, other=self.other
        )
        found.values = self.values  # As keywords, their names could clash with those above.
        return found


class Ranked(Struct, forbid_unknown_fields=True):
    """The part of a standing that is the game's to give. Who resigned, for one, is the table's."""

    seat: _Seat
    rank: Annotated[int, Meta(ge=1, le=limits.SEATS)]
    score: Whole
    sources: Annotated[dict[_Word, Whole], Meta(max_length=64)]
    team: _Seat | None = None
    won: bool | None = None

    def standing(self) -> Standing:
        return Standing(
            self.seat, self.rank, self.score, self.sources, team=self.team, won=self.won
        )


def decoders(move: Any, event: Any) -> dict[str, Decoder[Any]]:
    """By function, for a game with these unions of moves and of events."""
    events = Annotated[list[event], Meta(max_length=MOST_EVENTS)]
    shapes: dict[str, Any] = {
        **dict.fromkeys(("initial", "evolve", "sample", "redeal", "view", "open_view"), Any),
        "recall": Any,
        **dict.fromkeys(("legal", "propose", "candidates"), tuple[move, ...]),
        **dict.fromkeys(("ordered_move", "bot_move"), move | None),
        **dict.fromkeys(("reveals", "order_lapses"), bool),
        **dict.fromkeys(("evaluate", "win_chances"), list[float] | None),
        "setup": events,
        "decide": events | Refused,
        "result": list[Ranked] | None,
        "redact": dict[str, Any] | None,
        "teams": tuple[tuple[_Seat, ...], ...],
        "blanks": tuple[Blank, ...],
        "tie_break": _Word | None,
        "playout_move": move,
        "check_cards": list[_Sentence | Unplayable],
    }
    return {name: Decoder(shape) for name, shape in shapes.items()}


def wrong_standings(ranked: Sequence[Ranked], seats: int, cooperative: bool) -> Iterator[str]:
    if not ranked or sorted(one.seat for one in ranked) != list(range(seats)):
        yield "the standings must list each seat once"
    for one in ranked:
        if one.rank > seats:
            yield f"seat {one.seat} has the rank {one.rank}, of {seats} seats"
        if seats > 1 and (one.won is not None) != cooperative:
            yield "a co-operative game must give `won`, and no other game for several seats may"
        if sum(one.sources.values()) != one.score:
            yield f"the sources of seat {one.seat} do not add up to its score"
