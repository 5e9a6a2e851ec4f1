"""B6, B7: blocking a hit, or taking it."""

from turnstream.engine import Refusal, Rng, Seat
from turnstream.rulesets.build.attacks import lands_hit
from turnstream.rulesets.build.cards import Card, Effect, Kind, Name
from turnstream.rulesets.build.events import (
    BuildingsDestroyed,
    BuildingStolen,
    CardStolen,
    Event,
    HitBlocked,
    HitTaken,
    LandDestroyed,
    PlayerDelayed,
    Story,
)
from turnstream.rulesets.build.moves import ACCEPT, Accept, Block, Move
from turnstream.rulesets.build.state import State, Threat
from turnstream.rulesets.build.turn import draw


def answers(state: State, seat: Seat, threat: Threat) -> list[Move]:
    """B7: play a defence that blocks it, or accept."""
    card = state.cards[threat.card]
    hand = dict.fromkeys(state.players[seat].hand)
    return [*(Block(name) for name in hand if state.cards[name].stops(card)), ACCEPT]


def refuse_answer(state: State, seat: Seat, threat: Threat, move: Move) -> Refusal | None:
    if not isinstance(move, Block | Accept):
        return Refusal("B7", "you are hit: block with a defence, or accept")
    if move not in answers(state, seat, threat):
        return Refusal("B7", "that is not a defence in your hand that blocks this")
    return None


def block(story: Story, seat: Seat, defence: Name) -> None:
    """B5, B7: a defence saves its player alone, and draws what its own text says, no more."""
    assert story.state.threat
    story.emit(HitBlocked(seat, defence, story.state.threat.card))
    draw(story, seat, story.state.cards[defence].draws)


def hit_the_empty_handed(story: Story, rng: Rng) -> None:
    """B7: whoever holds any card is asked, so that the question gives nothing away."""
    while (threat := story.state.threat) and not story.state.players[threat.waiting[0]].hand:
        take_hit(story, threat.waiting[0], rng)


def take_hit(story: Story, seat: Seat, rng: Rng) -> None:
    state, threat = story.state, story.state.threat
    assert threat
    card = state.cards[threat.card]
    story.emit(HitTaken(seat, card.name))
    if card.kind is Kind.CATASTROPHE:
        story.emit(*_devastation(state, seat, card))
    else:
        story.emit(*_harm(state, seat, threat, rng))


def _devastation(state: State, seat: Seat, card: Card) -> list[Event]:
    """B6: a catastrophe destroys every matching land, or its buildings."""
    events: list[Event] = []
    # From the last land back, so that losing one does not move those still to come.
    for place in reversed(lands_hit(state, seat, card)):
        land = state.players[seat].lands[place]
        if card.effect is Effect.DESTROY_LAND:
            events.append(LandDestroyed(seat, place, land.card, land.buildings))
        elif land.buildings:
            events.append(BuildingsDestroyed(seat, place, land.card, land.buildings))
    return events


def _harm(state: State, seat: Seat, threat: Threat, rng: Rng) -> list[Event]:
    """B6, B9: an attack's effect. Nobody misses a turn in the last round."""
    victim = state.players[seat]
    match state.cards[threat.card].effect, threat.land, threat.building, threat.onto:
        case Effect.DESTROY_BUILDING, int(place), str(building), _:
            return [BuildingsDestroyed(seat, place, victim.lands[place].card, (building,))]
        case Effect.DESTROY_LAND, int(place), _, _:
            land = victim.lands[place]
            return [LandDestroyed(seat, place, land.card, land.buildings)]
        case Effect.STEAL_BUILDING, int(place), str(building), int(onto):
            return [BuildingStolen(state.turn, seat, place, building, onto)]
        case Effect.STEAL_CARD, _, _, _:
            return [CardStolen(state.turn, seat, rng.choice(victim.hand))]
        case Effect.MISS_TURN, _, _, _:
            return [] if state.last_round else [PlayerDelayed(seat)]
    raise AssertionError(f"{threat} lacks its target")
