"""What a seat knows of the cards that its view does not show. For the bots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict

from turnstream.engine import Seat
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import hidden
from turnstream.rulesets.build.cards import Name, whole_deck
from turnstream.rulesets.build.hidden import Place, Recalled, Traced, View
from turnstream.rulesets.build.state import Options


def recall(view: View, own: Seat, options: Options, seen: Sequence[Any]) -> Recalled:
    memory = _Memory(own, len(view.players), whole_deck(options.cards))
    for event in seen:
        memory.follow(event)
    for seat, player in enumerate(view.players):
        memory.built[seat].subtract(name for land in player.lands for name in land.buildings)
    return Recalled(
        **asdict(view),
        traced=tuple(sorted(memory.traced, key=lambda one: len(one.places))),
        sold=tuple(tuple(built.elements()) for built in memory.built),
    )


class _Memory:
    def __init__(self, own: Seat, seats: int, deck: Sequence[Name]) -> None:
        self._own, self._seats, self._deck = own, seats, deck
        self.traced: list[Traced] = []
        self.built = [Counter[Name]() for _ in range(seats)]
        """Each seat's buildings. Those that no longer stand have become its markers."""
        self._never_seen: Counter[Name] | None = None
        """Counted from the deal to the last round, if the seat saw the deal."""

    def follow(self, event: Any) -> None:
        own, built = self._own, self.built
        match event:
            case ev.CardsDrawn(_, cards):
                self._count_off(cards)
            case ev.BuildingBuilt(seat, card):
                built[seat][card] += 1
                self._shown(seat, card)
            case (
                ev.LandLaid(seat, card)
                | ev.CardDiscarded(seat, card)
                | ev.AttackPlayed(seat, card)
                | ev.CatastrophePlayed(seat, card)
                | ev.DefencePlayed(seat, card)
                | ev.HitBlocked(seat, card)
            ):
                self._shown(seat, card)
            case ev.CardStolen(thief, victim, card) if thief != victim:
                if thief == own:
                    self._shown(victim, card)
                else:
                    self.traced.append(Traced(card, (Place(thief),)))
            case hidden.CardStolenUnseen(thief, victim):
                self._may_have_moved(Place(victim), Place(thief))
            case hidden.CardInvestedUnseen(seat):
                self._may_have_moved(Place(seat), Place(seat, invested=True))
            case hidden.InvestmentReturnedUnseen(seat):
                self._may_have_moved(Place(seat, invested=True), Place(seat))
            case ev.BuildingStolen(thief, victim, _, building):
                built[victim][building] -= 1
                built[thief][building] += 1
            case ev.BuildingsDestroyed(seat, _, _, lost) | ev.LandDestroyed(seat, _, _, lost):
                built[seat].subtract(lost)
            case hidden.LandSoldUnseen(seat, _, _, _, discarded):
                built[seat].subtract(discarded)
            case hidden.DeckShuffledUnseen(count) if count == len(self._deck):
                self._never_seen = Counter(self._deck)
            case ev.LastRoundBegan() if self._never_seen is not None:
                # The deck has run out, so the others hold every card that has not been seen.
                others = [seat for seat in range(self._seats) if seat != own]
                places = tuple(Place(seat, abroad) for seat in others for abroad in (False, True))
                self.traced += [Traced(card, places) for card in self._never_seen.elements()]
                self._never_seen = None

    def _count_off(self, cards: Iterable[Name]) -> None:
        if self._never_seen is not None:
            self._never_seen.subtract(cards)

    def _shown(self, seat: Seat, card: Name) -> None:
        """A card has left a hand in the seat's sight. It may be one that the seat has traced."""
        if seat == self._own:
            return
        alike = [one for one in self.traced if one.card == card and Place(seat) in one.places]
        if not alike:
            self._count_off([card])
            return
        # It may have been any of them, so those that remain could be wherever any of them was.
        places = tuple(sorted({place for one in alike for place in one.places}))
        self.traced = [one for one in self.traced if one not in alike]
        self.traced += [Traced(card, places)] * (len(alike) - 1)

    def _may_have_moved(self, source: Place, target: Place) -> None:
        self.traced = [
            Traced(card, (*places, target) if source in places and target not in places else places)
            for card, places in self.traced
        ]
