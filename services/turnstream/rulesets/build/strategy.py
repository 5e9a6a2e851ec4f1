"""For the bots: a quick opinion of each legal move, from the mover's hand and the open table."""

from collections import Counter

from turnstream.engine import Rng, Seat
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.attacks import THEFTS, lands_hit
from turnstream.rulesets.build.cards import Card, Effect, Kind
from turnstream.rulesets.build.fire_sale import price
from turnstream.rulesets.build.lands import MAX_LANDS
from turnstream.rulesets.build.play import choices
from turnstream.rulesets.build.scoring import building_points
from turnstream.rulesets.build.state import Land, State

SHORTLIST = 6
SHORTLIST_PER_TYPE = 3
THOUGHTS_PER_SALE = 12
"""A beginner thinks of selling at one decision in so many."""

NEVER = -99.0
FRESH_CARD = 0.6
"""What playing any card is worth in points, for the one that is drawn in its place."""

# Ending the turn has the appeal 0. These put a turn's moves in a sensible order: see new cards,
# strike before having more to lose, lay, build, and only then sell.
DRAW, UNLEASH, LAY, STEAL, BUILD, SELL = 50, 40, 30, 20, 10, 5


def first_thought(state: State, seat: Seat) -> mv.Move:
    moves = choices(state, seat)
    return moves[0] if len(moves) == 1 else max(moves, key=lambda move: appeal(state, seat, move))


def beginners_move(state: State, seat: Seat, rng: Rng) -> mv.Move:
    """Luck counts for so much that even first thoughts win too often, so it overlooks sales."""
    if rng.below(THOUGHTS_PER_SALE) == 0:
        return first_thought(state, seat)
    moves = (move for move in choices(state, seat) if not isinstance(move, mv.Sell))
    return max(moves, key=lambda move: appeal(state, seat, move))


def shortlist(state: State, seat: Seat) -> list[mv.Move]:
    """The best few moves of each type, so that one card's targets do not crowd out the rest."""
    appeals = {move: appeal(state, seat, move) for move in choices(state, seat)}
    ranked = sorted(appeals, key=lambda move: -appeals[move])
    if isinstance(ranked[0], mv.LayLand | mv.Build) and not _closing(state):
        # Early on, only where to lay or build is in doubt. The other moves can still follow.
        ranked = [move for move in ranked if type(move) is type(ranked[0])]
    listed: Counter[type] = Counter()
    moves = []
    for move in ranked:
        listed[type(move)] += 1
        if appeals[move] > NEVER and listed[type(move)] <= SHORTLIST_PER_TYPE:
            moves.append(move)
    return moves[:SHORTLIST]


def _closing(state: State) -> bool:
    """Whether each player has about two turns left, or fewer."""
    return state.last_round or len(state.deck) <= 4 * len(state.players)


def appeal(state: State, seat: Seat, move: mv.Move) -> float:
    cards, players = state.cards, state.players
    match move:
        case mv.EndTurn() | mv.Accept():
            return 0
        case mv.Invest(card):
            return _investment(state, cards[card])
        case mv.Build(card, land):
            return BUILD + _site(state, players[seat].lands[land], cards[card])
        case mv.LayLand(card):
            return LAY + cards[card].room
        case mv.Discard(card):
            return -_use(cards[card])
        case mv.Block(card):
            return at_stake(state, seat) + cards[card].draws - 0.1
        case mv.Sell(land):
            return _sale(state, seat, players[seat].lands[land])
        case mv.Draw(card):
            return DRAW + cards[card].draws
        case mv.Unleash(card):
            gain = _catastrophe(state, seat, cards[card])
            return UNLEASH + gain if gain > -FRESH_CARD else gain
        case _:
            return NEVER if move.target == seat else _attack(state, move)


def _attack(state: State, move: mv.Attack) -> float:
    target = state.players[move.target]
    lead = (building_points(state, target) + len(target.markers)) / 10
    match move:
        case mv.StealBuilding(building=building):
            return STEAL + state.cards[building].points + lead
        case mv.DestroyBuilding(building=building):
            return state.cards[building].points + lead
        case mv.DestroyLand(land=land):
            return state.points_on(target.lands[land]) + lead
        case mv.StealCard():
            return DRAW + lead
        case mv.Delay():
            return NEVER if state.last_round else 1 + lead


def _site(state: State, land: Land, building: Card) -> float:
    """The best land is nearly full, and heading for an even total that sells with no waste."""
    free = state.free_room(land) - 1
    even = (state.points_on(land) + building.points + free) % 2 == 0
    return building.points - free / 10 + 0.3 * even


def _sale(state: State, seat: Seat, land: Land) -> float:
    """A sale pays while there is time to build again, or to lose what was built."""
    player = state.players[seat]
    loss = state.points_on(land) - price(state, land)
    if state.last_round:
        return -loss
    time = len(state.deck) / len(state.players)
    cramped = len(player.lands) == MAX_LANDS and any(
        state.cards[name].kind is Kind.LAND for name in player.hand
    )
    gain = time / 5 + cramped - loss - state.points_on(land) % 2 / 2
    return SELL + gain if gain > 0 else gain


def _losses(state: State, owner: Seat, card: Card) -> float:
    lands = state.players[owner].lands
    ground = 0.8 if card.effect is Effect.DESTROY_LAND else 0
    return sum(state.points_on(lands[place]) + ground for place in lands_hit(state, owner, card))


def _catastrophe(state: State, seat: Seat, card: Card) -> float:
    losses = [_losses(state, owner, card) for owner in range(len(state.players))]
    own = losses.pop(seat)
    return (max(losses) + sum(losses) / len(losses)) / 2 - own


def at_stake(state: State, seat: Seat) -> float:
    threat = state.threat
    assert threat
    card = state.cards[threat.card]
    if card.kind is Kind.CATASTROPHE:
        return _losses(state, seat, card)
    if threat.building:
        return state.cards[threat.building].points * (1 if threat.onto is None else 1.5)
    if threat.land is not None:
        return state.points_on(state.players[seat].lands[threat.land]) + 0.8
    return 0 if card.effect is Effect.MISS_TURN and state.last_round else 1.5


def _use(card: Card) -> float:
    """How much a card is worth keeping. A defence clogs a hand of three while it waits."""
    match card.kind:
        case Kind.BUILDING:
            return card.points * 0.6
        case Kind.LAND:
            return card.room * 0.35
        case Kind.ATTACK:
            return 0.9
        case _:
            return 0.2


def _investment(state: State, card: Card) -> float:
    """Late on, a card that is better than a random one goes abroad if it cannot be played."""
    if state.guarded_last_round and card.effect in THEFTS:
        return NEVER
    gain = _use(card) - 0.8
    if not _closing(state):
        return -1 if gain > 0 else NEVER
    return gain / 10
