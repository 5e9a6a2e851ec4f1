"""The parts of a board that a view's fields can be. docs/boards.md describes them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, inspect

from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset, Seat
from turnstream.engine.shapes import from_plain, shapes, to_plain

Picks: TypeAlias = str | tuple[str, ...]
"""The fields of moves that a click fills in, each written `Move.field`."""

Size: TypeAlias = Annotated[int, Meta(ge=1, le=1000)]
Shape: TypeAlias = Literal[
    "disc", "crowned", "cross", "ring", "king", "queen", "rook", "bishop", "knight", "pawn"
]


class Piece(Struct, frozen=True, forbid_unknown_fields=True):
    shape: Shape = "disc"
    seat: Seat | None = None


# Parts compare by identity, since `Annotated[...] | None` hashes them and some hold a dict.
class _Part(
    Struct, frozen=True, eq=False, omit_defaults=True, forbid_unknown_fields=True, tag_field="part"
):
    picking: ClassVar[tuple[str, ...]] = ()
    """The arguments that name moves. Only `move` may name one without a field."""
    naming: ClassVar[tuple[str, ...]] = ()
    """The arguments that name another field of the view."""


class _Board(_Part, frozen=True, kw_only=True):
    pieces: Mapping[Any, Piece] | None = None
    """The piece that each value is. Without it, a number is the disc of that seat."""
    empty: int | str | None = None
    """A value that stands for no piece, as None, "", " " and "." do."""
    sides: tuple[Literal["white", "black", "red", "yellow"], ...] = ()
    """The colour of each seat's pieces, in place of the seat's own."""
    turned: tuple[Seat, ...] = ()
    """The seats that see the board from its other side."""


class Grid(_Board, frozen=True, tag="grid"):
    """Cells, row after row. Without `columns`, the field is a list of rows."""

    columns: Size | None = None
    style: Literal["squares", "chequered", "felt", "crossings", "holes"] = "squares"
    origin: Literal["top", "bottom"] = "top"
    """Where the first row is drawn."""
    coordinates: bool = False
    cell: Picks = ()
    column: Picks = ()
    row: Picks = ()
    marked: str | None = None
    """The field that lists cells to draw attention to, such as a king in check."""
    picking = ("cell", "column", "row")
    naming = ("marked",)


class Track(_Board, frozen=True, tag="track"):
    """Spaces that each hold a piece or a list of them. With `length`, the positions on them."""

    length: Size | None = None
    style: Literal["spaces", "points"] = "spaces"
    bar: str | None = None
    """The field that counts, by seat, the pieces that wait to enter."""
    tray: str | None = None
    """The field that counts, by seat, the pieces that have left."""
    space: Picks = ()
    picking = ("space",)
    naming = ("bar", "tray")


class Hand(_Part, frozen=True, tag="hand"):
    """Cards side by side. A number is that many cards, face down."""

    card: Picks = ()
    index: Picks = ()
    picking = ("card", "index")


class Trick(_Part, frozen=True, tag="trick"):
    """Each seat's card. With `leader`, the cards in the order of play from that field's seat."""

    leader: str | None = None
    naming = ("leader",)


class Pile(_Part, frozen=True, tag="pile"):
    """A number of cards face down, or cards face up with the last on top."""

    move: Picks = ()
    picking = ("move",)


class Dice(_Part, frozen=True, tag="dice"):
    """One die's value, or a list of them."""

    value: Picks = ()
    index: Picks = ()
    move: Picks = ()
    used: str | None = None
    """The field that lists the indexes of the dice to dim."""
    picking = ("value", "index", "move")
    naming = ("used",)


class Text(_Part, frozen=True, tag="text"):
    """A line of news above the board, or with `monospace` a picture made of characters."""

    monospace: bool = False


class Undrawn(_Part, frozen=True, tag="undrawn"):
    """A field that the seat is sent, as `sample` needs it, but that no board draws."""


Single: TypeAlias = Grid | Track | Hand | Trick | Pile | Dice | Text | Undrawn


class PerSeat(_Part, frozen=True, tag="per_seat"):
    """A list with an item for each seat, which is drawn in that player's area."""

    each: Single | None = None
    fields: Mapping[str, Single] = {}
    """The parts of an item that is an object. Its own annotations add to these."""
    seat: Picks = ()
    picking = ("seat",)


Part: TypeAlias = Single | PerSeat


def layout_of(rules: AnyRuleset) -> dict[str, Any] | None:
    """The game's parts as JSON, by field of the view, or None for none. Raises `BadInput`."""
    view = shapes(rules).view
    layout = _read(view, rules.layout, "")
    _check(rules, layout, inspect.type_info(view), "")
    return to_plain(layout) or None


def _fault(where: str, what: str) -> BadInput:
    return BadInput(f"the layout of `{where}`: {what}")


def _read(shape: Any, given: Mapping[str, Any], within: str) -> dict[str, Part]:
    """The parts that a struct's annotations name, and then those that are given."""
    fields = msgspec.structs.fields(shape) if _is_struct(shape) else ()
    types = {field.encode_name: field.type for field in fields}
    found: dict[str, Any] = dict(given)
    for name, annotation in types.items():
        parts = list(_parts_in(annotation))
        if len(parts) > 1:
            raise _fault(within + name, "a field is one part; nest them as in PerSeat(Hand())")
        if parts:
            found[name] = parts[0]
    layout = {}
    for name, one in found.items():
        try:
            part = from_plain(to_plain(one), Single if within else Part)
        except (msgspec.ValidationError, TypeError) as error:
            raise _fault(within + name, str(error)) from None
        if isinstance(part, PerSeat):
            item = next(filter(_is_struct, _inside(types.get(name))), None)
            inner = _read(item, part.fields, f"{name}.") if part.each is None else {}
            part = msgspec.structs.replace(part, fields=inner)
        layout[name] = part
    return layout


def _is_struct(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, Struct)


def _inside(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _inside(argument)


def _parts_in(annotation: Any) -> Iterator[_Part]:
    for one in _inside(annotation):
        if get_origin(one) is Annotated:
            for note in one.__metadata__:
                # `Hand` is read as `Hand()`.
                part = note() if note in get_args(Part) else note
                if isinstance(part, _Part):
                    yield part


def _options(kind: inspect.Type) -> list[inspect.Type]:
    """The types that a value of this type may have, other than None."""
    if isinstance(kind, inspect.Metadata):
        return _options(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [one for member in kind.types for one in _options(member)]
    return [] if isinstance(kind, inspect.NoneType) else [kind]


def _item(kind: inspect.Type) -> inspect.Type | None:
    """The type of a list's items, or None for what is no list."""
    for one in _options(kind):
        if isinstance(one, inspect.CollectionType):
            return one.item_type
        if isinstance(one, inspect.TupleType):
            return inspect.UnionType(one.item_types)
        if isinstance(one, inspect.AnyType):
            return one
    return None


def _may_be(kind: inspect.Type, *wanted: type[inspect.Type]) -> bool:
    return any(isinstance(one, (inspect.AnyType, *wanted)) for one in _options(kind))


def _fields(kind: inspect.Type) -> dict[str, inspect.Type] | None:
    """An object's fields, or None where its type does not say."""
    known = [one.fields for one in _options(kind) if hasattr(one, "fields")]
    return {field.encode_name: field.type for one in known for field in one} if known else None


def _check(rules: AnyRuleset, layout: Mapping[str, Part], of: inspect.Type, within: str) -> None:
    fields = _fields(of)
    for name, part in layout.items():
        for needed in (name, *filter(None, (getattr(part, one) for one in part.naming))):
            if fields is not None and needed not in fields:
                there = ", ".join(fields)
                raise _fault(within + name, f"the view has no field {needed!r}, only {there}")
        _check_part(rules, part, fields[name] if fields else inspect.AnyType(), within + name)


def _check_part(rules: AnyRuleset, part: Part, kind: inspect.Type, where: str) -> None:
    for fault in (*_misfits(part, kind), *_wrong_seats(rules, part), *_wrong_moves(rules, part)):
        raise _fault(where, fault)
    if isinstance(part, PerSeat) and (item := _item(kind)):
        if part.each:
            _check_part(rules, part.each, item, where)
        _check(rules, part.fields, item, f"{where}.")


def _misfits(part: Part, kind: inspect.Type) -> Iterator[str]:
    item = _item(kind)
    match part:
        case Grid(columns=None):
            if not (item and (_item(item) or _may_be(item, inspect.StrType))):
                yield "a grid needs `columns`, unless its field is a list of rows"
        case Grid() if not (item or _may_be(kind, inspect.StrType)):
            yield "a grid's field is a list of cells"
        case Hand() | Dice() | Track(length=int()):
            if not (item or _may_be(kind, inspect.IntType, inspect.LiteralType, inspect.EnumType)):
                yield f"the field of a {type(part).__name__} is a list or a number"
        case Track() | Trick() | PerSeat() if not item:
            yield f"the field of a {type(part).__name__} is a list"
        case PerSeat() if part.fields and item:
            if _fields(item) is None and not _may_be(item, inspect.DictType):
                yield "`fields` needs items that are objects; for any other, give `each`"


def _wrong_seats(rules: AnyRuleset, part: Part) -> Iterator[str]:
    if isinstance(part, _Board):
        owners = (piece.seat for piece in (part.pieces or {}).values())
        for seat in (*part.turned, *owners):
            if seat is not None and not 0 <= seat < rules.max_seats:
                yield f"there is no seat {seat}: seats go from 0 to {rules.max_seats - 1}"
        if part.sides and not len(set(part.sides)) == len(part.sides) == rules.max_seats:
            yield "`sides` needs a different colour for each seat"


def _wrong_moves(rules: AnyRuleset, part: Part) -> Iterator[str]:
    moves = shapes(rules).moves
    for argument in part.picking:
        picks = getattr(part, argument)
        for pick in (picks,) if isinstance(picks, str) else picks:
            tag, _, field = pick.partition(".")
            said = f"{argument}={pick!r}"
            if moves and tag not in moves:
                yield f"{said} names no move: the moves are {', '.join(moves)}"
            elif not field and argument != "move":
                yield f"{said} must name a move's field, as in '{tag}.{argument}'"
            elif field and moves and field not in (there := moves[tag].__struct_encode_fields__):
                yield f"{said} names no field of {tag}, which has {', '.join(there) or 'none'}"
