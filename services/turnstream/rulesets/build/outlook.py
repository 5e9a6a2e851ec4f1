"""For the bots: what each seat can expect to score."""

from typing import NamedTuple

from turnstream.engine import Seat
from turnstream.rulesets.build.cards import Card, Kind
from turnstream.rulesets.build.scoring import building_points
from turnstream.rulesets.build.state import Player, State


class Worth(NamedTuple):
    """What each thing that a player has adds to their final score. A sale point adds 1."""

    standing_point: float
    land: float
    held_point: float
    held_attack: float
    held_block: float
    turn: float
    chance_to_invest: float


# Rounded from a regression of final scores on positions from three-player games.
EARLY = Worth(0.3, 0.2, 0.15, 0.1, 0.15, 0.3, 0.5)
DECK_EMPTY = Worth(0.6, 0.25, 0.3, 0.35, 0.25, 0.4, 0.1)
LAST_TURN_AHEAD = Worth(0.8, 0.3, 0.5, 0.5, 0.25, 0, 0)
LAST_TURN_PLAYED = Worth(0.85, 0.1, 0, 0, 0.25, 0, 0)
EARLY_DECK = 60
RANDOM_CARD = 0.4
"""What an invested card displaces from Foreign Capital."""


def outlook(state: State) -> list[float]:
    return [
        _expected(state, player, _worth(state, seat)) for seat, player in enumerate(state.players)
    ]


def _worth(state: State, seat: Seat) -> Worth:
    if state.final_seat is None:
        early = min(1, len(state.deck) / EARLY_DECK)
        return Worth(*[a * early + b * (1 - early) for a, b in zip(EARLY, DECK_EMPTY, strict=True)])
    order = state.clockwise_from(state.turn)
    to_play = order.index(seat) <= order.index(state.final_seat)
    return LAST_TURN_AHEAD if to_play else LAST_TURN_PLAYED


def _expected(state: State, player: Player, worth: Worth) -> float:
    cards = state.cards
    return (
        len(player.markers)
        + building_points(state, player) * worth.standing_point
        + len(player.lands) * worth.land
        + sum([_held(cards[name], worth) for name in player.hand])
        + sum([_held(cards[name], LAST_TURN_AHEAD) - RANDOM_CARD for name in player.invested])
        + (0 if player.invested else worth.chance_to_invest)
        - player.turns_to_miss * worth.turn
    )


def _held(card: Card, worth: Worth) -> float:
    match card.kind:
        case Kind.BUILDING:
            return card.points * worth.held_point
        case Kind.ATTACK:
            return worth.held_attack
        case Kind.DEFENCE:
            return worth.held_block
        case _:
            return worth.held_attack / 2
