"""D3, D4, D10 and D11: taking persons from the pool and housing them."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.dragon.components import (
    AGE_OF,
    PERSON_OF,
    PERSONS,
    TILES,
    TILES_OF,
    YOUNG_TILES,
    Person,
    PersonCard,
    Tile,
)
from turnstream.rulesets.dragon.events import (
    CardSpent,
    Event,
    NewcomerTurnedAway,
    PersonDrafted,
    PersonHoused,
    PersonRecruited,
    RecruitingBegan,
)
from turnstream.rulesets.dragon.moves import House, Move, Recruit, SpendCard, TurnAway
from turnstream.rulesets.dragon.palaces import lives_in, occupants, with_room
from turnstream.rulesets.dragon.state import Duty, Player, State

RECRUIT = {tile: Recruit(tile) for tile in TILES}


def starting_pool(players: int) -> dict[Tile, int]:
    """D3: 2n of each type. Where it has old tiles, n + 1 are young and n − 1 old."""
    by_age = {"young": players + 1, "old": players - 1}
    return {
        tile: by_age[AGE_OF[tile]] if len(TILES_OF[PERSON_OF[tile]]) > 1 else 2 * players
        for tile in TILES
    }


def draft_moves(state: State, duty: Duty) -> list[Move]:
    barred = _barred_partners(state, duty.seat)
    return [RECRUIT[tile] for tile in YOUNG_TILES if tile not in barred]


def draft(state: State, seat: Seat, tile: Tile) -> list[Event] | Refusal:
    """D4: two young persons of different types, in a pair that nobody has taken before."""
    if AGE_OF[tile] == "old":
        return Refusal("D4", "your first two persons must be young")
    if tile in state.players[seat].persons:
        return Refusal("D4", "your first two persons must be of different types")
    if tile in _barred_partners(state, seat):
        return Refusal("D4", "another player has already taken that pair")
    return [PersonDrafted(seat, tile)]


def _barred_partners(state: State, seat: Seat) -> set[Tile]:
    # Nobody is released during the draft, so a player's persons are their pair.
    mine = state.players[seat].persons
    pairs = (player.persons for player in state.players)
    return {tile for pair in pairs if mine and mine[0] in pair for tile in pair}


def begin_recruiting(state: State) -> list[Event]:
    """D10: eleven cards last until month 11, so month 12 has no person phase."""
    order = tuple(seat for seat in state.order if state.players[seat].cards)
    return [RecruitingBegan(order)] if order else []


def card_for(player: Player, person: Person) -> PersonCard | None:
    """D10: the card of that type if the player still has it, otherwise a wild one."""
    if person in player.cards:
        return person
    return "wild" if "wild" in player.cards else None


def recruit_moves(state: State, duty: Duty) -> list[Move]:
    cards, pool = state.players[duty.seat].cards, state.pool
    moves: list[Move] = []
    for person in PERSONS:
        if person in cards or "wild" in cards:
            before = len(moves)
            for tile in TILES_OF[person]:
                if pool[tile]:
                    moves.append(RECRUIT[tile])
            if len(moves) == before and person in cards:
                moves.append(SpendCard(person))
    return moves


def recruit(state: State, seat: Seat, tile: Tile) -> list[Event] | Refusal:
    """D10: a card buys a tile of its type, young or old."""
    card = card_for(state.players[seat], PERSON_OF[tile])
    if card is None:
        return Refusal("D10", "you have neither the card of that type nor a wild one")
    if not state.pool[tile]:
        return Refusal("D10", "the pool has no such tile left")
    return [PersonRecruited(seat, tile, card)]


def spend_card(state: State, seat: Seat, card: Person) -> list[Event] | Refusal:
    """D10: a card whose type has run out may be spent for nothing."""
    if card not in state.players[seat].cards:
        return Refusal("D10", "you do not have that card")
    if any(state.pool[tile] for tile in TILES_OF[card]):
        return Refusal("D10", "a card is spent for nothing only when its type has run out")
    return [CardSpent(seat, card)]


def house_moves(state: State, duty: Duty) -> list[Move]:
    player = state.players[duty.seat]
    if free := with_room(player):
        return [House(palace) for palace in free]
    return [*(House(palace, tile) for palace, tile in occupants(player)), TurnAway()]


def house(state: State, seat: Seat, newcomer: Tile, move: House) -> list[Event] | Refusal:
    """D6, D11: one person per floor; only a player with no free floor makes room."""
    player = state.players[seat]
    free = with_room(player)
    if move.replacing is None:
        if move.palace not in free:
            return Refusal("D6", "you have no such palace with a free floor")
    elif free:
        return Refusal("D11", "you have a free floor, so you may not release anyone")
    elif not lives_in(player, move.palace, move.replacing):
        return Refusal("D11", "no such person lives in that palace")
    steps = state.values[newcomer].track
    return [PersonHoused(seat, newcomer, move.palace, steps, move.replacing)]


def turn_away(state: State, seat: Seat, newcomer: Tile) -> list[Event] | Refusal:
    """D11: a player with no free floor may release the newcomer, and does not advance."""
    if with_room(state.players[seat]):
        return Refusal("D11", "you have a free floor, so you must house the newcomer")
    return [NewcomerTurnedAway(seat, newcomer)]
