"""B5, B6, B9: aiming an attack or a catastrophe."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.build.cards import Card, Effect, Kind, Name
from turnstream.rulesets.build.events import AttackPlayed, CatastrophePlayed
from turnstream.rulesets.build.lands import lands_with_room
from turnstream.rulesets.build.moves import (
    Attack,
    Delay,
    DestroyBuilding,
    DestroyLand,
    StealBuilding,
    StealCard,
)
from turnstream.rulesets.build.state import State

EFFECTS: dict[type[Attack], Effect] = {
    DestroyBuilding: Effect.DESTROY_BUILDING,
    DestroyLand: Effect.DESTROY_LAND,
    StealBuilding: Effect.STEAL_BUILDING,
    StealCard: Effect.STEAL_CARD,
    Delay: Effect.MISS_TURN,
}
THEFTS = (Effect.STEAL_BUILDING, Effect.STEAL_CARD)


def attacks_with(state: State, seat: Seat, card: Card) -> list[Attack]:
    """B9: the last round bars some of the attacks that are open before it."""
    attacks = _at_every_target(state, seat, card)
    if state.last_round:
        return [move for move in attacks if not _refuse_in_last_round(state, card, move.target)]
    return attacks


def _refuse_in_last_round(state: State, card: Card, target: Seat) -> Refusal | None:
    if state.bars_thefts and card.effect in THEFTS:
        return Refusal("B9", "nothing can be stolen in the last round")
    if state.is_safe(target):
        return Refusal("B9", "nothing can hit a player whose last turn is over")
    return None


def _at_every_target(state: State, seat: Seat, card: Card) -> list[Attack]:
    """B5, B6: every target that exists, the attacker's own included."""
    name, seats = card.name, range(len(state.players))
    match card.effect:
        case Effect.DESTROY_BUILDING:
            return [DestroyBuilding(name, *building) for building in _buildings(state)]
        case Effect.DESTROY_LAND:
            return [
                DestroyLand(name, target, land)
                for target in seats
                for land in range(len(state.players[target].lands))
            ]
        case Effect.STEAL_BUILDING:
            return [
                StealBuilding(name, *building, onto)
                for onto in lands_with_room(state, seat)
                for building in _buildings(state)
            ]
        case Effect.STEAL_CARD:
            return [StealCard(name, target) for target in seats if _can_rob(state, seat, target)]
        case _:
            return [Delay(name, target) for target in seats]


def _buildings(state: State) -> list[tuple[Seat, int, Name]]:
    return [
        (owner, place, building)
        for owner, player in enumerate(state.players)
        for place, land in enumerate(player.lands)
        for building in dict.fromkeys(land.buildings)
    ]


def _can_rob(state: State, seat: Seat, target: Seat) -> bool:
    # The attack card itself leaves the attacker's hand first.
    return len(state.players[target].hand) > (1 if target == seat else 0)


def refuse_attack(state: State, seat: Seat, move: Attack) -> Refusal | None:
    """B6: the card has that effect, its target exists, and a stolen building has room."""
    card = state.cards[move.card]
    if card.kind is not Kind.ATTACK or card.effect is not EFFECTS[type(move)]:
        return Refusal("B6", "that card is not an attack with this effect")
    if not 0 <= move.target < len(state.players):
        return Refusal("B5", "an attack hits one of the players at the table")
    if refusal := _refuse_in_last_round(state, card, move.target):
        return refusal
    if isinstance(move, StealCard) and not _can_rob(state, seat, move.target):
        return Refusal("B6", "that player has no card to steal")
    if isinstance(move, StealCard | Delay):
        return None
    lands = state.players[move.target].lands
    if not 0 <= move.land < len(lands):
        return Refusal("B6", "that player has no such land")
    if not isinstance(move, DestroyLand) and move.building not in lands[move.land].buildings:
        return Refusal("B6", "that land has no such building")
    if isinstance(move, StealBuilding) and move.onto not in lands_with_room(state, seat):
        return Refusal("B6", "a stolen building needs room on one of your lands")
    return None


def attack(state: State, seat: Seat, move: Attack) -> AttackPlayed:
    """B5: an attack hits one player."""
    effect = EFFECTS[type(move)]
    if isinstance(move, StealCard | Delay):
        return AttackPlayed(seat, move.card, effect, move.target)
    return AttackPlayed(
        seat,
        move.card,
        effect,
        move.target,
        land=move.land,
        land_card=state.players[move.target].lands[move.land].card,
        building=None if isinstance(move, DestroyLand) else move.building,
        onto=move.onto if isinstance(move, StealBuilding) else None,
    )


def catastrophe(state: State, seat: Seat, card: Card) -> CatastrophePlayed:
    """B5, B7: it hits every owner of a land of its terrain, clockwise from its own player."""
    hit = [owner for owner in state.clockwise_from(seat) if lands_hit(state, owner, card)]
    return CatastrophePlayed(seat, card.name, tuple(hit))


def lands_hit(state: State, owner: Seat, card: Card) -> list[int]:
    lands = enumerate(() if state.is_safe(owner) else state.players[owner].lands)
    return [place for place, land in lands if state.cards[land.card].terrain == card.terrain]
