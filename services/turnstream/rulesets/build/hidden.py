"""What each seat may see.

Hidden are the deck's order, other players' hands, invested cards and markers (not their number),
and a card stolen from a hand, to all but the two players involved.
"""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import Rng, Seat, once_per_state
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build.cards import Card, Kind, Name, whole_deck
from turnstream.rulesets.build.fire_sale import price
from turnstream.rulesets.build.scoring import building_points
from turnstream.rulesets.build.state import Land, Options, Phase, Player, State, Threat


class LandView(Struct, frozen=True):
    card: Name
    room: int
    buildings: tuple[Name, ...]
    points: int
    sells_for: int | None
    """None unless the land is completely built and the table plays with the fire sale."""


class PlayerView(Struct, frozen=True):
    score: int
    lands: tuple[LandView, ...]
    markers: tuple[Name, ...] | None
    hand_size: int
    hand: tuple[Name, ...] | None
    invested_size: int
    invested: tuple[Name, ...] | None
    turns_to_miss: int
    marker_count: int = 0
    safe: bool = False
    """B9: whether nothing can hit this player any more."""


class View(Struct, frozen=True):
    turn: Seat
    phase: Phase
    threat: Threat | None
    sold_this_turn: bool
    final_seat: Seat | None
    players: tuple[PlayerView, ...]
    deck_size: int
    top_discard: Name | None
    discards: dict[Name, int]
    bars_thefts: bool = False


class Place(NamedTuple):
    seat: Seat
    invested: bool = False


class Traced(NamedTuple):
    """A card that another player is known to have, with the places where it may be."""

    card: Name
    places: tuple[Place, ...]


class Recalled(View, frozen=True):
    """A view with what a bot remembers. It is never sent to anyone."""

    traced: tuple[Traced, ...] = ()
    sold: tuple[tuple[Name, ...], ...] = ()
    """The buildings that each seat has been seen to keep as markers."""


def view(state: State, open_seats: Container[Seat | None]) -> View:
    """The table, with the hands, investments and markers of `open_seats` face up."""
    public = _public(state)
    players = [
        replace(seen, hand=player.hand, invested=player.invested, markers=player.markers)
        if seat in open_seats
        else seen
        for seat, (seen, player) in enumerate(zip(public.players, state.players, strict=True))
    ]
    return replace(public, players=tuple(players))


@once_per_state
def _public(state: State) -> View:
    return View(
        turn=state.turn,
        phase=state.phase,
        threat=state.threat,
        sold_this_turn=state.sold_this_turn,
        final_seat=state.final_seat,
        players=tuple([_player_view(state, seat) for seat in range(len(state.players))]),
        deck_size=len(state.deck),
        top_discard=state.discards[-1] if state.discards else None,
        discards=dict(Counter(sorted(state.discards))),
        bars_thefts=state.bars_thefts,
    )


def _player_view(state: State, seat: Seat) -> PlayerView:
    player = state.players[seat]
    return PlayerView(
        score=building_points(state, player) + len(player.markers),
        lands=tuple([_land_view(state, land) for land in player.lands]),
        markers=None if state.markers_face_down else player.markers,
        hand_size=len(player.hand),
        hand=None,
        invested_size=len(player.invested),
        invested=None,
        turns_to_miss=player.turns_to_miss,
        marker_count=len(player.markers),
        safe=state.is_safe(seat),
    )


def _land_view(state: State, land: Land) -> LandView:
    sells_for = price(state, land) if state.fire_sale and not state.has_room(land) else None
    room = state.cards[land.card].room
    return LandView(land.card, room, land.buildings, state.points_on(land), sells_for)


def sample(seen: View, options: Options, rng: Rng) -> State:
    """A state with this view: the cards that it does not show are shuffled and dealt again."""
    unseen = Counter(whole_deck(options.cards))
    unseen.subtract(seen.discards)
    for player in seen.players:
        unseen.subtract((*(player.markers or ()), *(player.hand or ()), *(player.invested or ())))
        for land in player.lands:
            unseen.subtract((land.card, *land.buildings))
    cards = {card.name: card for card in options.cards}
    placed = _place_traced(seen, unseen, rng)
    markers = _markers(seen, unseen, cards, rng)
    pile = rng.shuffled(unseen.elements())

    def known_or_dealt(known: tuple[Name, ...] | None, size: int, place: Place) -> tuple[Name, ...]:
        if known is not None:
            return known
        traced = placed.get(place, [])
        return tuple(sorted([*traced, *(pile.pop() for _ in range(size - len(traced)))]))

    players = tuple(
        Player(
            hand=known_or_dealt(player.hand, player.hand_size, Place(seat)),
            lands=tuple(Land(land.card, land.buildings) for land in player.lands),
            invested=known_or_dealt(player.invested, player.invested_size, Place(seat, True)),
            markers=markers[seat],
            turns_to_miss=player.turns_to_miss,
        )
        for seat, player in enumerate(seen.players)
    )
    discards = sorted(Counter(seen.discards).elements(), key=lambda name: name == seen.top_discard)
    return State(
        options.foreign_capital,
        options.fire_sale,
        cards,
        players,
        deck=tuple(pile),
        discards=tuple(discards),
        turn=seen.turn,
        phase=seen.phase,
        sold_this_turn=seen.sold_this_turn,
        threat=seen.threat,
        final_seat=seen.final_seat,
    )


def _place_traced(seen: View, unseen: Counter[Name], rng: Rng) -> dict[Place, list[Name]]:
    """Puts each traced card in one of the free spots that it could be in."""
    placed: dict[Place, list[Name]] = {}

    def room(place: Place) -> int:
        player = seen.players[place.seat]
        size = player.invested_size if place.invested else player.hand_size
        return size - len(placed.get(place, ()))

    for card, places in seen.traced if isinstance(seen, Recalled) else ():
        if spots := [place for place in places for _ in range(room(place))]:
            placed.setdefault(rng.choice(spots), []).append(card)
            unseen[card] -= 1
    return placed


def _markers(
    seen: View, unseen: Counter[Name], cards: dict[Name, Card], rng: Rng
) -> list[tuple[Name, ...]]:
    """V3: face-down markers that are not remembered are taken from the unseen buildings."""
    markers = [list(player.markers or ()) for player in seen.players]
    for seat, sold in enumerate(seen.sold if isinstance(seen, Recalled) else ()):
        if seen.players[seat].markers is None:
            markers[seat] += sold
            unseen.subtract(sold)
    for player, known in zip(seen.players, markers, strict=True):
        if (missing := player.marker_count - len(known)) > 0:
            buildings = [name for name in unseen.elements() if cards[name].kind is Kind.BUILDING]
            guessed = [buildings.pop(rng.below(len(buildings))) for _ in range(missing)]
            unseen.subtract(guessed)
            known += guessed
    return [tuple(known) for known in markers]


class DeckShuffledUnseen(ev.Fact, frozen=True):
    count: int


class CardsDrawnUnseen(ev.Fact, frozen=True):
    seat: Seat
    count: int


class CardStolenUnseen(ev.Fact, frozen=True):
    seat: Seat
    victim: Seat


class CardInvestedUnseen(ev.Fact, frozen=True):
    seat: Seat


class InvestmentReturnedUnseen(ev.Fact, frozen=True):
    seat: Seat
    count: int


class LandSoldUnseen(ev.Fact, frozen=True):
    seat: Seat
    land: int
    land_card: Name
    points: int
    discarded: tuple[Name, ...]
    worth: int


def redact(event: ev.Event, viewer: Seat | None) -> Struct:
    """Everyone learns that a thing happened, and to how many cards; only some learn which."""
    match event:
        case ev.DeckShuffled(cards):
            return DeckShuffledUnseen(len(cards))
        case ev.CardsDrawn(seat, cards) if viewer != seat:
            return CardsDrawnUnseen(seat, len(cards))
        case ev.CardStolen(seat, victim) if viewer not in (seat, victim):
            return CardStolenUnseen(seat, victim)
        case ev.CardInvested(seat) if viewer != seat:
            return CardInvestedUnseen(seat)
        case ev.InvestmentReturned(seat, cards) if viewer != seat:
            return InvestmentReturnedUnseen(seat, len(cards))
        case ev.LandSold(seat, land, land_card, points, _, discarded, int(worth)) if viewer != seat:
            return LandSoldUnseen(seat, land, land_card, points, discarded, worth)
        case _:
            return event


REVEALING = (
    ev.CardsDrawn,
    ev.CardStolen,
    ev.LandLaid,
    ev.BuildingBuilt,
    ev.AttackPlayed,
    ev.CatastrophePlayed,
    ev.DefencePlayed,
    ev.HitBlocked,
    ev.CardDiscarded,
)
"""The events that show someone a card from the deck or from another player's hand."""
