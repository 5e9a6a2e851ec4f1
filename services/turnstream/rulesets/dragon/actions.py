"""D7 to D9: the action phase."""

from typing import NamedTuple

from turnstream.engine import Refusal, Rng, Seat
from turnstream.rulesets.dragon import great_wall
from turnstream.rulesets.dragon.components import (
    PLAIN_ACTIONS,
    Action,
    Person,
    PlainAction,
    Privilege,
    Reward,
)
from turnstream.rulesets.dragon.events import (
    ActionsDealt,
    ActionTaken,
    Event,
    PrivilegeBought,
    ToppedUp,
)
from turnstream.rulesets.dragon.moves import BuildWall, BuyPrivilege, Move, TakeAction, TopUp
from turnstream.rulesets.dragon.rewards import gain
from turnstream.rulesets.dragon.state import Duty, Group, State, Symbols

FEE = 3
TOP_UP_TO = 3
SMALL_PRIVILEGE_COST = 2
PRIVILEGES: tuple[Privilege, ...] = ("small", "large")


class Yield(NamedTuple):
    reward: Reward
    base: int
    helper: Person


YIELDS: dict[PlainAction, Yield] = {
    "taxes": Yield("yuan", 2, "tax_collector"),
    "build": Yield("floors", 1, "craftsman"),
    "harvest": Yield("rice", 1, "farmer"),
    "fireworks": Yield("fireworks", 1, "pyrotechnist"),
    "parade": Yield("steps", 1, "warrior"),
    "research": Yield("points", 1, "scholar"),
}


def deal_actions(state: State, rng: Rng) -> list[Event]:
    """D7, W2: the action cards are shuffled into one group per player, as even as can be."""
    cards: list[Action] = [*PLAIN_ACTIONS, "privilege"]
    if state.options.great_wall:
        cards.append("wall")
    pile, players = rng.shuffled(cards), len(state.players)
    return [ActionsDealt(tuple(tuple(pile[first::players]) for first in state.seats), state.order)]


def fee(group: Group) -> int:
    """D8: a group that someone has already picked this month costs 3 yuan."""
    return FEE if group.picked_by else 0


def amount(action: PlainAction, symbols: Symbols) -> int:
    """D9: an action gives its base, and one more per symbol of the persons who help."""
    return YIELDS[action].base + symbols[YIELDS[action].helper]


def privilege_cost(state: State, size: Privilege) -> int:
    return SMALL_PRIVILEGE_COST if size == "small" else state.options.large_privilege_cost


def action_moves(state: State, duty: Duty) -> list[Move]:
    moves: list[Move] = []
    for group in state.groups:
        yuan = state.players[duty.seat].yuan - fee(group)
        if yuan < 0:
            continue
        for action in group.actions:
            if action == "wall":
                moves += great_wall.wall_moves(state, duty.seat)
            elif action == "privilege":
                moves += [BuyPrivilege(s) for s in PRIVILEGES if privilege_cost(state, s) <= yuan]
            else:
                moves.append(TakeAction(action))
    moves.append(TopUp())
    return moves


def take_action(state: State, seat: Seat, action: PlainAction) -> list[Event] | Refusal:
    """D9."""
    taken = _pick(state, seat, action)
    if isinstance(taken, Refusal):
        return taken
    yielded = amount(action, state.symbols(state.players[seat]))
    return [taken, gain(seat, YIELDS[action].reward, yielded, "research")]


def buy_privilege(state: State, seat: Seat, size: Privilege) -> list[Event] | Refusal:
    """D9: legal only if the player can pay after any fee."""
    taken = _pick(state, seat, "privilege")
    if isinstance(taken, Refusal):
        return taken
    cost, yuan = privilege_cost(state, size), state.players[seat].yuan - taken.fee
    if yuan < cost:
        return Refusal("D9", f"a {size} privilege costs {cost} yuan, and you would have {yuan}")
    return [taken, PrivilegeBought(seat, size, cost)]


def build_wall(state: State, seat: Seat, move: BuildWall) -> list[Event] | Refusal:
    """W2: the wall is an action card like the others, with the same fee."""
    laid = great_wall.lay_tile(state, seat, move.tile)
    if isinstance(laid, Refusal):
        return laid
    taken = _pick(state, seat, "wall")
    return taken if isinstance(taken, Refusal) else [taken, *laid]


def top_up(state: State, seat: Seat) -> list[Event]:
    """D8: instead of an action, a player may fill up to 3 yuan."""
    return [ToppedUp(seat, max(0, TOP_UP_TO - state.players[seat].yuan))]


def _pick(state: State, seat: Seat, action: Action) -> ActionTaken | Refusal:
    """D8: any fee is paid first."""
    due = next(fee(group) for group in state.groups if action in group.actions)
    if state.players[seat].yuan < due:
        return Refusal("D8", f"that group has been picked, and you cannot pay its {due} yuan")
    return ActionTaken(seat, action, due)
