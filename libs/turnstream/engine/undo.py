"""The moments that an undo can go back to. `table_rules.undoing` says who must agree."""

from typing import Any, NamedTuple

from turnstream.contracts.entries import BOT
from turnstream.contracts.views import UndoScope
from turnstream.engine.table import STEPS_KEPT as STEPS_KEPT
from turnstream.engine.table import Table

UNDO_SCOPES: tuple[UndoScope, ...] = ("step", "turn")


class Checkpoint(NamedTuple):
    """The game just before a move that revealed nothing."""

    version: int
    state: Any
    seat: int
    actor: str


def target(
    table: Table, checkpoints: list[Checkpoint], seat: int, scope: UndoScope
) -> Checkpoint | None:
    """Where the last step of the seat's player began, or that seat's last run of steps."""
    player_id = table.players[seat].player_id
    found: Checkpoint | None = None
    for point in reversed(checkpoints):
        if point.actor == player_id and (found is None or point.seat == found.seat):
            found = point
            if scope == "step":
                break
        elif found:
            break
    return found


def must_agree(
    table: Table, checkpoints: list[Checkpoint], seat: int, to_version: int
) -> tuple[int, ...]:
    """The seats that had to agree under the first edition of the rules, for reading its logs."""
    own = table.seats_of(table.players[seat].player_id)
    passes_another = any(
        point.seat not in own and (point.actor != BOT or table.rated)
        for point in checkpoints
        if point.version >= to_version
    )
    if not passes_another:
        return ()
    return tuple(
        other for other, who in enumerate(table.players) if other not in own and who.in_person
    )
