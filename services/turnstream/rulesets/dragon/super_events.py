"""S1: the super events."""

from collections.abc import Iterable

from turnstream.engine import Refusal, Rng, Seat
from turnstream.rulesets.dragon.actions import YIELDS
from turnstream.rulesets.dragon.components import (
    GOODS,
    PERSON_OF,
    SUPER_EVENTS,
    YOUNG_TILES,
    Person,
    PersonCard,
    Reward,
    SuperEvent,
    Tile,
)
from turnstream.rulesets.dragon.event_tiles import effects
from turnstream.rulesets.dragon.events import (
    CardDiscarded,
    CharterUsed,
    ChoicesDemanded,
    Event,
    FloorLost,
    GoodsReturned,
    PersonWelcomed,
    PrivilegesDiscarded,
    SuperEventBegan,
    SuperEventDrawn,
    SuperEventLaidFaceDown,
    SuperEventScored,
    TrackReset,
)
from turnstream.rulesets.dragon.moves import (
    Demolish,
    Discard,
    Move,
    Recruit,
    ReturnGoods,
    UseCharter,
)
from turnstream.rulesets.dragon.palaces import occupants, with_room
from turnstream.rulesets.dragon.rewards import gain
from turnstream.rulesets.dragon.scoring import monk_points, person_points
from turnstream.rulesets.dragon.state import Duty, Options, Player, State, Task

SUPER_EVENT_MONTH = 7
EARTHQUAKE_FLOORS = 2
TORNADO_CARDS = 2

# A symbol gives what it adds to its action; dragons and Buddhas give points, mortars nothing.
CHARTER: dict[Person, Reward] = {
    **{row.helper: row.reward for row in YIELDS.values()},
    "court_lady": "points",
    "monk": "points",
}


def draw_super_event(options: Options, rng: Rng) -> list[Event]:
    """S1: one of ten is drawn at set-up."""
    if options.super_events == "off":
        return []
    drawn = rng.choice(SUPER_EVENTS)
    hidden = options.super_events == "hidden"
    return [SuperEventLaidFaceDown(drawn) if hidden else SuperEventDrawn(drawn)]


def super_event(state: State) -> list[Event]:
    """S1: it happens in month 7, after that month's event."""
    drawn = state.super_event or state.face_down
    if drawn is None or state.month != SUPER_EVENT_MONTH:
        return []
    return [SuperEventBegan(drawn, revealed=state.super_event is None), *_effects(state, drawn)]


def _effects(state: State, drawn: SuperEvent) -> list[Event]:
    players = state.players
    match drawn:
        case "lantern_festival":
            return [SuperEventScored(tuple(map(person_points, players)))]
        case "buddha":
            return [SuperEventScored(tuple(monk_points(state, player) for player in players))]
        case "earthquake":
            return _ask("demolish", (min(EARTHQUAKE_FLOORS, floors(p)) for p in players))
        case "flood":
            return _ask("return_goods", (sum(map(p.stock, GOODS)) // 2 for p in players))
        case "solar_eclipse":
            # The event tile alone: the wall (W5) is not inspected again.
            return effects(state)
        case "volcanic_eruption":
            return [TrackReset()]
        case "tornado":
            return _ask("discard", (min(TORNADO_CARDS, len(player.cards)) for player in players))
        case "sunrise":
            return _ask("welcome", (1 for _ in players))
        case "assassination":
            return [PrivilegesDiscarded()]
        case "charter":
            return _ask("charter", (1 if player.persons else 0 for player in players))


def _ask(task: Task, counts: Iterable[int]) -> list[Event]:
    demanded = ChoicesDemanded(task, tuple(counts))
    return [demanded] if any(demanded.counts) else []


def floors(player: Player) -> int:
    return sum(palace.floors for palace in player.palaces)


def demolish_moves(state: State, duty: Duty) -> list[Move]:
    player = state.players[duty.seat]
    roomy = with_room(player)
    evictions = (Demolish(index, tile) for index, tile in occupants(player) if index not in roomy)
    return [*map(Demolish, roomy), *evictions]


def demolish(state: State, duty: Duty, move: Demolish) -> list[Event] | Refusal:
    """Earthquake: a person is released only when left without a floor."""
    if move not in demolish_moves(state, duty):
        return Refusal("S1", "name one of your palaces and, only if it is full, who leaves it")
    return [FloorLost(duty.seat, move.palace, move.releasing)]


def return_moves(state: State, duty: Duty) -> list[Move]:
    player = state.players[duty.seat]
    return [
        ReturnGoods(good, amount)
        for good in GOODS
        for amount in range(min(duty.count, player.stock(good)), 0, -1)
    ]


def return_goods(state: State, duty: Duty, move: ReturnGoods) -> list[Event] | Refusal:
    """Flood: half of yuan, rice and fireworks together, in a mix of the player's choice."""
    if not 1 <= move.amount <= min(duty.count, state.players[duty.seat].stock(move.good)):
        return Refusal("S1", f"return 1 to {duty.count} goods, and no more than you have")
    return [GoodsReturned(duty.seat, move.good, move.amount)]


def discard_moves(state: State, duty: Duty) -> list[Move]:
    return [Discard(card) for card in dict.fromkeys(state.players[duty.seat].cards)]


def discard(state: State, seat: Seat, card: PersonCard) -> list[Event] | Refusal:
    """Tornado."""
    if card not in state.players[seat].cards:
        return Refusal("S1", "you do not have that card")
    return [CardDiscarded(seat, card)]


def welcome_moves(state: State, duty: Duty) -> list[Move]:
    return [Recruit(t) for t in YOUNG_TILES if state.pool[t] and t not in state.welcomed]


def welcome(state: State, duty: Duty, tile: Tile) -> list[Event] | Refusal:
    """Sunrise: a young person without a card, of a type that nobody took in this event."""
    if Recruit(tile) not in welcome_moves(state, duty):
        return Refusal("S1", "take a young person from the pool, of a type that nobody just took")
    return [PersonWelcomed(duty.seat, tile)]


def charter_moves(state: State, duty: Duty) -> list[Move]:
    types = dict.fromkeys(PERSON_OF[tile] for tile in state.players[duty.seat].persons)
    return [UseCharter(person) for person in types]


def use_charter(state: State, duty: Duty, person: Person) -> list[Event] | Refusal:
    """Charter: the symbols of all the player's persons of one type, once."""
    if UseCharter(person) not in charter_moves(state, duty):
        return Refusal("S1", "you have no person of that type")
    events: list[Event] = [CharterUsed(duty.seat, person)]
    if amount := charter_amounts(state, duty.seat).get(person):
        events.append(gain(duty.seat, CHARTER[person], amount, "super_event"))
    return events


def charter_amounts(state: State, seat: Seat) -> dict[Person, int]:
    """Charter: how much each type would give. Monks score as in D15."""
    player = state.players[seat]
    amounts = state.symbols(player)
    if state.charter_counts_floors:
        amounts["monk"] = monk_points(state, player)
    return {person: amount for person, amount in amounts.items() if amount and person in CHARTER}
