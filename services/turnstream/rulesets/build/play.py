"""Which moves the player to move has, why another is refused, and what each one does.

All three depend only on that player's own hand and on what lies open, so none gives a card away.
"""

from typing import assert_never

from turnstream.engine import Refusal, Rng, Seat
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.answers import (
    answers,
    block,
    hit_the_empty_handed,
    refuse_answer,
    take_hit,
)
from turnstream.rulesets.build.attacks import attack, attacks_with, catastrophe, refuse_attack
from turnstream.rulesets.build.cards import HAND_SIZE, Card, Kind
from turnstream.rulesets.build.events import (
    BuildingBuilt,
    CardInvested,
    DefencePlayed,
    InvestmentClosed,
    LandLaid,
    Story,
)
from turnstream.rulesets.build.fire_sale import lands_for_sale, refuse_sale, sale
from turnstream.rulesets.build.foreign_capital import refuse_investment
from turnstream.rulesets.build.lands import lands_with_room, refuse_building, refuse_land
from turnstream.rulesets.build.state import Phase, State
from turnstream.rulesets.build.turn import discard, draw, end_turn

_NOT_HELD = Refusal("B3", "that card is not in your hand")


def choices(state: State, seat: Seat) -> list[mv.Move]:
    if state.threat:
        return answers(state, seat, state.threat)
    hand = dict.fromkeys(state.players[seat].hand)
    if state.phase is Phase.DISCARDING:
        return [mv.Discard(name) for name in hand]
    moves: list[mv.Move] = []
    for name in hand:
        moves += plays_of(state, seat, state.cards[name])
    if not refuse_investment(state, seat):
        moves += map(mv.Invest, hand)
    moves += map(mv.Sell, lands_for_sale(state, seat))
    moves.append(mv.END_TURN)
    return moves


def plays_of(state: State, seat: Seat, card: Card) -> list[mv.CardPlay]:
    """B4, B5: the ways to play one card on your own turn."""
    match card.kind:
        case Kind.BUILDING:
            return [mv.Build(card.name, land) for land in lands_with_room(state, seat)]
        case Kind.LAND:
            return [] if refuse_land(state, seat) else [mv.LayLand(card.name)]
        case Kind.ATTACK:
            return [*attacks_with(state, seat, card)]
        case Kind.DEFENCE:
            return [mv.Draw(card.name)] if card.draws else []
        case Kind.CATASTROPHE:
            return [mv.Unleash(card.name)]


def broken_rule(state: State, seat: Seat, move: mv.Move) -> Refusal | None:
    if state.threat:
        return refuse_answer(state, seat, state.threat, move)
    hand = state.players[seat].hand
    if state.phase is Phase.DISCARDING:
        if not isinstance(move, mv.Discard):
            return Refusal("B3", f"your turn is ending: discard until you hold {HAND_SIZE}")
        return None if move.card in hand else _NOT_HELD
    match move:
        case mv.EndTurn():
            return None
        case mv.Block() | mv.Accept():
            return Refusal("B7", "there is no attack or catastrophe to answer")
        case mv.Discard():
            return Refusal(
                "B3", f"you discard only after ending a turn with over {HAND_SIZE} cards"
            )
        case mv.Sell(land):
            return refuse_sale(state, seat, land)
        case mv.Invest(card):
            return refuse_investment(state, seat) or (None if card in hand else _NOT_HELD)
        case _:
            return _refuse_play(state, seat, move) if move.card in hand else _NOT_HELD


def _refuse_play(state: State, seat: Seat, move: mv.CardPlay) -> Refusal | None:
    card = state.cards[move.card]
    match move:
        case mv.Build(_, land):
            return _refuse_kind(card, Kind.BUILDING) or refuse_building(state, seat, land)
        case mv.LayLand():
            return _refuse_kind(card, Kind.LAND) or refuse_land(state, seat)
        case mv.Unleash():
            return _refuse_kind(card, Kind.CATASTROPHE)
        case mv.Draw():
            return None if card.draws else Refusal("B5", "that is not a defence that draws cards")
        case _:
            return refuse_attack(state, seat, move)


def _refuse_kind(card: Card, kind: Kind) -> Refusal | None:
    return None if card.kind is kind else Refusal("B1", f"that card is not a {kind}")


def play(story: Story, seat: Seat, move: mv.Move, rng: Rng) -> None:
    """A legal move, and all that follows from it up to the next choice."""
    if story.state.phase is Phase.INVESTING and not isinstance(move, mv.Invest):
        story.emit(InvestmentClosed(seat))
    state = story.state
    match move:
        case mv.EndTurn():
            end_turn(story, seat, rng)
        case mv.Build(card, land):
            story.emit(BuildingBuilt(seat, card, land, state.players[seat].lands[land].card))
        case mv.LayLand(card):
            story.emit(LandLaid(seat, card))
        case mv.Accept():
            take_hit(story, seat, rng)
        case mv.Block(card):
            block(story, seat, card)
        case mv.Discard(card):
            discard(story, seat, card, rng)
        case mv.Unleash(card):
            story.emit(catastrophe(state, seat, state.cards[card]))
        case mv.Draw(card):
            story.emit(DefencePlayed(seat, card))
            draw(story, seat, state.cards[card].draws)
        case mv.Invest(card):
            story.emit(CardInvested(seat, card))
        case mv.Sell(land):
            story.emit(sale(state, seat, land))
        case (
            mv.DestroyBuilding()
            | mv.DestroyLand()
            | mv.StealBuilding()
            | mv.StealCard()
            | mv.Delay()
        ):
            story.emit(attack(state, seat, move))
        case _:
            assert_never(move)
    hit_the_empty_handed(story, rng)
