"""T17, T18 and T20: how seats are ranked, and what a game counts for each player."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import FormerPlayer, Kind, TableInfo
from turnstream.engine.table import Table

K = TypeVar("K")

TieBreak = Callable[[int, int], str | None]
UNNAMED_TIE_BREAK = "rules"
"""This stands for the tie-break of a game that does not name its own."""


class Credit(NamedTuple):
    """What a finished game counts for one player."""

    standing: Standing
    """Their seat's standing. Its rank is the player's own, and is never 1 for one who left."""
    rated_rank: int
    """Their rank among those for whom the game counts."""
    may_gain: bool


def forfeited_seats(info: TableInfo) -> dict[int, int]:
    """T17: the seats that were resigned, each with its place in the order of resigning.

    Emptying such a seat, or giving it to a bot, changes nothing. A new player redeems it.
    """
    last_person = {one.seat: one.player_id for one in info.former_players if one.player_id}
    last_person |= {seat: who.player_id for seat, who in enumerate(info.players) if who.player_id}
    return {
        seat: order
        for order, (seat, player_id) in enumerate(info.resignations)
        if last_person.get(seat) == player_id
    }


def may_take_the_win(info: TableInfo) -> list[int]:
    """T18: the seats of the players whose opponents have all resigned."""
    left = set(range(info.seats)) - forfeited_seats(info).keys()
    sides = info.kind.sides(info.seats)
    sides_left = [side for side in sides if left.intersection(side)]
    if len(sides_left) != 1 or len(sides) == 1 or info.status != "playing":
        return []
    return [seat for seat in sorted(left) if info.players[seat].player_id]


def last_one_left(info: TableInfo) -> int | None:
    return next(iter(may_take_the_win(info)), None)


def final_standings(
    table: Table,
    played: Sequence[Standing],
    tie_break: TieBreak,
    last_move: tuple[int, bool] | None = None,
) -> tuple[Standing, ...]:
    """T17: those who resigned rank last, and the first to go ranks lowest.

    Their team plays on without them, and takes one place in the ranking, as a seat does elsewhere.
    `last_move` is the seat that ends the game and whether a bot made that move, which the table
    has not folded yet.
    """
    info = table.info()
    forfeited = forfeited_seats(info)
    stayed = [one for one in played if one.seat not in forfeited]
    places = {one.seat: _place(one.rank, forfeited.get(one.seat)) for one in played}
    ranks = _ranks_of_sides(places, info.kind)
    leads = [table.stand_in_lead(seat) for seat in range(info.seats)]
    if last_move:
        leads[last_move[0]] += 1 if last_move[1] else -1
    standings = (
        replace(
            one,
            rank=ranks[one.seat],
            resigned=one.seat in forfeited,
            timed_out=(who := info.players[one.seat]).timed_out,
            replaced=who.replaced,
            mostly_stand_in=who.player_id is not None and leads[one.seat] > 0,
            tie_break=_what_decided(one, stayed, tie_break),
            team=info.kind.team_of(one.seat),
            won=one.won and one.seat not in forfeited,
        )
        for one in played
    )
    return tuple(sorted(standings, key=lambda one: (one.rank, one.seat)))


def claimed_standings(table: Table) -> tuple[Standing, ...]:
    """T18: a game that was not played out has no scores."""
    unscored = [Standing(seat, 1, 0, {}) for seat in range(table.header.seats)]
    return final_standings(table, unscored, lambda *_: None)


def _what_decided(one: Standing, stayed: list[Standing], tie_break: TieBreak) -> str | None:
    beaten = [other for other in stayed if other.score == one.score and other.rank > one.rank]
    if one not in stayed or not beaten:
        return None
    closest = min(beaten, key=lambda other: other.rank)
    return tie_break(one.seat, closest.seat) or UNNAMED_TIE_BREAK


def _place(rank: int, resigned_as: int | None) -> tuple[bool, int]:
    """Sorts those who stayed by their rank, and behind them the others, the latest to go first."""
    return (False, rank) if resigned_as is None else (True, -resigned_as)


def _ranks(places: Mapping[K, tuple[bool, int]]) -> dict[K, int]:
    return {k: 1 + sum(other < own for other in places.values()) for k, own in places.items()}


def _ranks_of_sides(places: Mapping[int, tuple[bool, int]], kind: Kind) -> dict[int, int]:
    """By seat. Seats of one side that share a place count as one."""
    entrants = {seat: (kind.side_of(seat, len(places)), place) for seat, place in places.items()}
    ranks = _ranks({entrant: entrant[1] for entrant in entrants.values()})
    return {seat: ranks[entrant] for seat, entrant in entrants.items()}


def credits(info: TableInfo) -> dict[str, Credit]:
    """T20: what a finished game counts for each player who began it with one seat.

    Being replaced does not free them of it, unless an organiser removed them while they played.
    """
    by_seat = {one.seat: one for one in info.result.standings} if info.result else {}
    began = {seat: one for seat, one in _who_began(info).items() if seat in by_seat}
    resigned_as = {player_id: order for order, (_, player_id) in enumerate(info.resignations)}
    ranks = _ranks({p: _place(by_seat[s].rank, resigned_as.get(p)) for s, p in began.items()})
    found = {}
    for seat, player_id in sorted(began.items()):
        standing = by_seat[seat]
        if standing.replaced:
            standing = replace(standing, rank=max(standing.rank, ranks[player_id], 2))
        may_gain = not (standing.replaced or standing.mostly_stand_in)
        found[player_id] = Credit(standing, ranks[player_id], may_gain)
    return found


def _who_began(info: TableInfo) -> dict[int, str]:
    """By seat."""
    stayed = [(seat, who.player_id) for seat, who in enumerate(info.players) if not who.replaced]
    gone = [(one.seat, one.player_id) for one in info.former_players if _left_by_own_fault(one)]
    seats_held = Counter(player_id for _, player_id in stayed + gone)
    seats_held.update(who.player_id for who in info.players if who.replaced)
    # The first edition counted a seat that changed hands for nobody, and those ratings stand.
    counted = stayed + gone if info.table_rules > 1 else stayed
    return {seat: one for seat, one in counted if one and seats_held[one] == 1}


def _left_by_own_fault(one: FormerPlayer) -> bool:
    return one.began_the_game and one.state in ("resigned", "timed_out")


def first_edition_standings(table: Table, played: Sequence[Standing]) -> tuple[Standing, ...]:
    """In the logs of release 0.1.0, all who resigned share the last rank."""
    players = table.players
    stayed = [one.rank for one in played if not players[one.seat].resigned]
    ranked = (
        replace(one, rank=1 + sum(players[one.seat].resigned or r < one.rank for r in stayed))
        for one in played
    )
    return tuple(sorted(ranked, key=lambda one: (one.rank, one.seat)))
