"""Positions in the middle of a game, written as a player would describe them."""

from msgspec.structs import replace

from turnstream.engine.testing import Position, given
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon.components import PERSONS, WALL_TILES
from turnstream.rulesets.dragon.moves import SpendCard
from turnstream.rulesets.dragon.state import Duty, Group, Palace, Player, Section

A, B, C, D = range(4)

GROUPS = (
    ("taxes", "build", "harvest"),
    ("fireworks", "parade", "research"),
    ("privilege", "wall"),
)


def palace(*persons, floors=None):
    """Full, unless it is given more floors."""
    return Palace(floors or len(persons), persons)


def player(*palaces, **fields):
    """By default a monk and a farmer live in one palace, so a release is a real choice."""
    defaults = {"yuan": 6, "cards": (*PERSONS, "wild", "wild"), "wall_tiles": WALL_TILES}
    palaces = palaces or (palace("young_monk", "young_farmer", floors=3),)
    return Player(**{"palaces": palaces, **defaults, **fields})


def wall(*builders):
    return tuple(Section(seat, "yuan") for seat in builders)


def position(*players, month=3, event="peace", pool=None, options=None, rules=RULES, **fields):
    """Three ordinary players unless others are given, in seat order. Other months are Peace."""
    players = players or (player(),) * 3
    start = given(rules, seats=len(players), **(options or {})).state
    calendar = tuple(event if number == month else "peace" for number in range(1, 13))
    pool = {**start.pool, **(pool or {})}
    state = replace(start, players=players, month=month, calendar=calendar, pool=pool, **fields)
    return Position(rules, len(players), state)


def acting(*players, picked=(), **fields):
    """A is to act, then B. `picked` names an action of each group that C has picked."""
    groups = tuple(Group(group, (C,) if set(group) & set(picked) else ()) for group in GROUPS)
    duties = (Duty(A, "act"), Duty(B, "act"))
    return position(*_three(players), phase="actions", groups=groups, duties=duties, **fields)


def recruiting(*players, **fields):
    """A is to recruit, then B."""
    duties = (Duty(A, "recruit"), Duty(B, "recruit"))
    return position(*_three(players), phase="persons", duties=duties, **fields)


def strikes(event, *players, pool=None, **fields):
    """What follows when A ends the person phase with a move that changes nothing else."""
    last = {"phase": "persons", "duties": (Duty(A, "recruit"),)}
    pool = {"craftsman": 0, **(pool or {})}
    game = position(*players, event=event, pool=pool, **last, **fields)
    return game.when(A, SpendCard("craftsman"))


def asked(game):
    """Who is asked what now."""
    return game.state.duties[0].seat, game.state.duties[0].task


def kinds(outcome):
    return [type(event) for event in outcome.events]


def _three(players):
    return (*players, *(player(),) * (3 - len(players)))
