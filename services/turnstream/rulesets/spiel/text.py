"""Any other game: a board of characters, and OpenSpiel's own labels for the moves."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnstream.engine import NoOptions, Ruleset, Seat
from turnstream.engine.layout import PerSeat, Text
from turnstream.engine.texts import read_texts
from turnstream.rulesets.spiel.adapter import ASSETS, Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.pictures import picture

_ABOUT = read_texts(ASSETS / "text" / "about")
_ACTION_NUMBER = re.compile(r"^chance outcome \d+ \((.*)\)$|^\d+ - (.*)|(.*) - action \d+$")


class Play(Struct, frozen=True, tag=True):
    action: int
    label: str


class Played(Struct, frozen=True, tag=True):
    seat: Seat
    label: str
    action: int


class Drawn(Struct, frozen=True, tag=True):
    label: str
    action: int


Event: TypeAlias = Played | Drawn | Ended


class View(Seen, frozen=True):
    board: Annotated[str, Text(monospace=True)]
    side: Annotated[tuple[str, ...], PerSeat()]


class TextGame(Spiel[Play], Ruleset[NoOptions, Position, Play, Event, View]):
    @property
    def folder(self) -> Path:
        return ASSETS / "text"

    def own_texts(self, language: str) -> Mapping[str, str]:
        about, name = _ABOUT[language], self.entry.short_name
        return {
            "tagline": about[name],
            "rules.1.body": about[name],
            "rules.2.body": about[f"{name}.moves"],
        }

    def _label(self, state: Position, action: int) -> str:
        return _ACTION_NUMBER.sub(r"\1\2\3", self.native(state).action_to_string(action))

    def choices(self, state: Position) -> Mapping[Play, Sequence[int]]:
        return {
            Play(one, self._label(state, one)): (one,) for one in self.native(state).legal_actions()
        }

    def moved(self, state: Position, seat: Seat, move: Play, action: int) -> Played:
        return Played(seat, move.label, action)

    def drawn(self, state: Position, action: int) -> Drawn:
        return Drawn(self._label(state, action), action)

    def view(self, state: Position, seat: Seat | None) -> View:
        sides = self.entry.sides.split(",")[: state.seats] if self.entry.sides else ()
        return View(state, picture(self.entry.short_name, self.native(state)), tuple(sides))
