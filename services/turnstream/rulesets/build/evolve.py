"""How each event changes the state."""

from typing import Any, assert_never

from msgspec.structs import replace

from turnstream.engine import Seat
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build.cards import Name
from turnstream.rulesets.build.state import Land, Phase, State, Threat


def evolve(state: State, event: ev.Event) -> State:
    match event:
        case ev.CardsDrawn(seat, cards):
            return _take(replace(state, deck=state.deck[len(cards) :]), seat, cards)
        case ev.TurnBegan(seat):
            return replace(state, turn=seat, phase=Phase.PLAYING, sold_this_turn=False)
        case ev.BuildingBuilt(seat, card, land):
            return _build(_give_up(state, seat, card), seat, land, card)
        case ev.LandLaid(seat, card):
            lands = (*state.players[seat].lands, Land(card))
            return _change(_give_up(state, seat, card), seat, lands=lands)
        case ev.DiscardingBegan():
            return replace(state, phase=Phase.DISCARDING)
        case ev.CardDiscarded(seat, card) | ev.DefencePlayed(seat, card):
            return _spend(state, seat, card)
        case ev.AttackPlayed(seat, card):
            threat = Threat(card, (event.target,), event.land, event.building, event.onto)
            return _await(_spend(state, seat, card), threat)
        case ev.CatastrophePlayed(seat, card, hit):
            return _await(_spend(state, seat, card), Threat(card, hit))
        case ev.HitTaken():
            return _answered(state)
        case ev.HitBlocked(seat, card):
            return _answered(_spend(state, seat, card))
        case ev.BuildingsDestroyed(seat, land, _, buildings):
            return _discard(_unbuild(state, seat, land, buildings), buildings)
        case ev.LandDestroyed(seat, land, land_card, buildings):
            return _discard(_lose_land(state, seat, land), (*buildings, land_card))
        case ev.BuildingStolen(seat, victim, land, building, onto):
            return _build(_unbuild(state, victim, land, (building,)), seat, onto, building)
        case ev.CardStolen(seat, victim, card):
            return _take(_give_up(state, victim, card), seat, (card,))
        case ev.PlayerDelayed(seat):
            return _change(state, seat, turns_to_miss=state.players[seat].turns_to_miss + 1)
        case ev.TurnMissed(seat):
            return _change(state, seat, turns_to_miss=state.players[seat].turns_to_miss - 1)
        case ev.LandSold(seat, land, land_card, _, markers, discarded):
            state = _discard(_lose_land(state, seat, land), (*discarded, land_card))
            state = _change(state, seat, markers=state.players[seat].markers + markers)
            return replace(state, sold_this_turn=True)
        case ev.CardInvested(seat, card):
            invested = tuple(sorted((*state.players[seat].invested, card)))
            state = _change(_give_up(state, seat, card), seat, invested=invested)
            return replace(state, phase=Phase.INVESTING)
        case ev.InvestmentClosed():
            return replace(state, phase=Phase.PLAYING)
        case ev.InvestmentReturned(seat, cards):
            return _take(_change(state, seat, invested=()), seat, cards)
        case ev.DeckShuffled(cards):
            return replace(state, deck=cards, discards=())
        case ev.LastRoundBegan(final_seat):
            players = tuple(replace(player, turns_to_miss=0) for player in state.players)
            return replace(state, final_seat=final_seat, players=players)
        case ev.LastRoundEnded():
            return replace(state, phase=Phase.OVER)
        case _:
            assert_never(event)


def _change(state: State, seat: Seat, **changes: Any) -> State:
    players = list(state.players)
    players[seat] = replace(players[seat], **changes)
    return replace(state, players=tuple(players))


def _without(pile: tuple[Name, ...], card: Name) -> tuple[Name, ...]:
    place = pile.index(card)
    return pile[:place] + pile[place + 1 :]


def _take(state: State, seat: Seat, cards: tuple[Name, ...]) -> State:
    return _change(state, seat, hand=tuple(sorted(state.players[seat].hand + cards)))


def _give_up(state: State, seat: Seat, card: Name) -> State:
    return _change(state, seat, hand=_without(state.players[seat].hand, card))


def _discard(state: State, cards: tuple[Name, ...]) -> State:
    return replace(state, discards=state.discards + cards)


def _spend(state: State, seat: Seat, card: Name) -> State:
    return _discard(_give_up(state, seat, card), (card,))


def _set_buildings(state: State, seat: Seat, land: int, buildings: tuple[Name, ...]) -> State:
    lands = list(state.players[seat].lands)
    lands[land] = Land(lands[land].card, buildings)
    return _change(state, seat, lands=tuple(lands))


def _build(state: State, seat: Seat, land: int, card: Name) -> State:
    return _set_buildings(state, seat, land, (*state.players[seat].lands[land].buildings, card))


def _unbuild(state: State, seat: Seat, land: int, cards: tuple[Name, ...]) -> State:
    buildings = state.players[seat].lands[land].buildings
    for card in cards:
        buildings = _without(buildings, card)
    return _set_buildings(state, seat, land, buildings)


def _lose_land(state: State, seat: Seat, land: int) -> State:
    lands = state.players[seat].lands
    return _change(state, seat, lands=lands[:land] + lands[land + 1 :])


def _await(state: State, threat: Threat) -> State:
    if threat.waiting:
        return replace(state, threat=threat, phase=Phase.ANSWERING)
    return replace(state, threat=None, phase=Phase.PLAYING)


def _answered(state: State) -> State:
    assert state.threat
    return _await(state, replace(state.threat, waiting=state.threat.waiting[1:]))
