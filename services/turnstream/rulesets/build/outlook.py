"""For the bots: what each seat can expect to score."""

from collections import Counter
from typing import NamedTuple

from turnstream.engine import QuickRng, Unfolding
from turnstream.rulesets.build.cards import Card, Kind
from turnstream.rulesets.build.evolve import evolve
from turnstream.rulesets.build.fire_sale import price
from turnstream.rulesets.build.habits import Weights, weights
from turnstream.rulesets.build.lands import MAX_LANDS
from turnstream.rulesets.build.play import play
from turnstream.rulesets.build.scoring import building_points
from turnstream.rulesets.build.sharp import STOP_CATASTROPHES, catastrophes_to_come
from turnstream.rulesets.build.state import Phase, Player, State
from turnstream.rulesets.build.strategy import first_thought


class Worth(NamedTuple):
    """What each thing that a player has adds to their final score. A sale point adds 1."""

    standing_point: float
    land: float
    held_point: float
    held_attack: float
    held_other: float
    turn: float
    chance_to_invest: float


# Guided by a regression of final scores on positions from three-player games.
EARLY = Worth(0.4, 0.25, 0.25, 0.2, 0.1, 0.5, 0.3)
DECK_EMPTY = Worth(0.6, 0.25, 0.35, 0.4, 0.2, 0.5, 0.05)
EARLY_DECK = 60
RANDOM_CARD = 0.3
"""What an invested card displaces from Foreign Capital."""
USUAL_ROOM = 2


def outlook(state: State) -> list[float]:
    state = _finish_round(state)
    if state.phase is Phase.OVER:
        return _scores(state)
    early = min(1, len(state.deck) / EARLY_DECK)
    worth = Worth(*[a * early + b * (1 - early) for a, b in zip(EARLY, DECK_EMPTY, strict=True)])
    return [_expected(state, player, worth) for player in state.players]


def sharp_outlook(state: State) -> list[float]:
    """The strong bot's estimate. Only the differences between the seats mean anything."""
    state = _finish_round(state)
    if state.phase is Phase.OVER:
        return _scores(state)
    worth, risks = weights(state), catastrophes_to_come(state)
    return [
        _on_the_table(state, player, worth, risks) + _off_the_table(state, player, worth)
        for player in state.players
    ]


def _scores(state: State) -> list[float]:
    return [building_points(state, player) + len(player.markers) for player in state.players]


def _finish_round(state: State) -> State:
    """Plays on until the turn has gone past the last seat, or in the last round to the end.

    Play-outs stop after a number of moves. Judged there, a short turn would seem to pay, since
    its player's next turn comes into sight sooner.
    """
    story, rng = Unfolding(state, evolve), QuickRng(0)
    while (seat := state.mover) is not None:
        play(story, seat, first_thought(state, seat), rng)
        if story.state.turn < state.turn and not story.state.last_round:
            break
        state = story.state
    return story.state


def _expected(state: State, player: Player, worth: Worth) -> float:
    cards = state.cards
    return (
        len(player.markers)
        + building_points(state, player) * worth.standing_point
        + len(player.lands) * worth.land
        + sum([_held(cards[name], worth) for name in player.hand])
        + sum([_held(cards[name], DECK_EMPTY) - RANDOM_CARD for name in player.invested])
        + (0 if player.invested else worth.chance_to_invest)
        - player.turns_to_miss * worth.turn
    )


def _held(card: Card, worth: Worth) -> float:
    if card.kind is Kind.BUILDING:
        return card.points * worth.held_point
    return worth.held_attack if card.kind is Kind.ATTACK else worth.held_other


def _on_the_table(state: State, player: Player, w: Weights, risks: Counter[str | None]) -> float:
    is_guarded = any(state.cards[name].blocks in STOP_CATASTROPHES for name in player.hand)
    per_risk = w["point_at_risk"] + w["guarded_point_at_risk"] * is_guarded
    total = len(player.markers) + w["missed_turn"] * player.turns_to_miss
    for land in player.lands:
        ground, points = state.cards[land.card], state.points_on(land)
        total += w["land"] + points * (w["standing_point"] + per_risk * risks[ground.terrain])
        if free := state.free_room(land):
            total += w["free_room"] * free
        elif state.fire_sale:
            total += w["sale_price"] * price(state, land)
    return total


def _off_the_table(state: State, player: Player, w: Weights) -> float:
    hand = [state.cards[name] for name in player.hand]
    kinds = [card.kind for card in hand]
    buildings, lands = kinds.count(Kind.BUILDING), kinds.count(Kind.LAND)
    room = sum(map(state.free_room, player.lands))
    if lands and len(player.lands) < MAX_LANDS:
        room += USUAL_ROOM
    return (
        w["held_building"] * buildings
        + w["held_gold"] * (sum([card.points for card in hand]) - buildings)
        + w["held_building_with_room"] * min(buildings, room)
        + w["held_land"] * lands
        + w["held_attack"] * kinds.count(Kind.ATTACK)
        + w["held_draw"] * sum([card.draws for card in hand])
        + w["investment"] * bool(player.invested)
        + w["invested_card"] * len(player.invested)
        + w["invested_point"] * sum([state.cards[name].points for name in player.invested])
    )
