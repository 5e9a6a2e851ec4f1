"""How a ruleset's service announces its game."""

from typing import Any

from msgspec import Struct


class RulesetInfo(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    version: int
    min_seats: int
    max_seats: int
    options_schema: dict[str, Any]
    standing_orders: tuple[str, ...] = ()
    stand_in_cards: bool = False
    assets: tuple[str, ...] = ()
    """The paths of its texts, board and card set."""
    layout: dict[str, Any] | None = None
    """How the plain board draws the game, where its author has said."""
    untrusted: bool = False
    """It is a stranger's program, so the page keeps its board in a sandboxed frame."""
    cooperative: bool = False
    lowest_wins: bool = False
    seats_with_teams: tuple[int, ...] = ()
    """The numbers of seats at which it is played in teams, with its default options."""

    @property
    def service(self) -> str:
        return f"{self.id}@{self.version}"
