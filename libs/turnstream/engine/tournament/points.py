"""What a table's log comes to for each player, and the standings that follow."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from turnstream.contracts import limits
from turnstream.contracts import tournaments as t
from turnstream.contracts.entries import BOT
from turnstream.contracts.log import Log
from turnstream.engine.table import Table
from turnstream.engine.tournament.state import Tournament

WIN_POINTS = 12
"""With this many, each place at a table of two to five has a whole number of points."""

# Points are counted in parts so small that every share and every average of shares is whole.
# Equal scores then compare as equal, which sums of floats would not.
_WIN = 2 * math.lcm(*range(1, limits.SEATS)) ** 2


class Merit(NamedTuple):
    """What a player is ranked by, in order. Both kinds of points are in parts."""

    points: int
    opponents_points: int
    wins: int


def result_of(log: Log) -> t.ResultRecorded:
    """What a table counts for. If it has no result, all who have not forfeited draw."""
    table = Table.from_log(log)
    ranks = {one.seat: one.rank for one in table.result.standings} if table.result else {}
    no_shows = _no_shows(log)
    placings = tuple(
        t.Placing(who.player_id, ranks.get(seat, 1), _forfeit(table, seat, no_shows), who.timed_out)
        for seat, who in enumerate(table.players)
        if who.player_id
    )
    return t.ResultRecorded(log.header.table_id, table.result is None, placings)


def _no_shows(log: Log) -> set[int]:
    """The seats whose players ran out of time and never made a move."""
    late, moved = set(), set()
    for record in log.records:
        fact = record.facts[0]
        if fact.type == "SeatHandedToBot" and fact.data["reason"] == "timeout":
            late.add(fact.data["seat"])
        elif fact.type == "MoveMade" and record.actor != BOT:
            moved.add(fact.data["seat"])
    return late - moved


def _forfeit(table: Table, seat: int, no_shows: set[int]) -> t.Forfeit | None:
    if table.players[seat].resigned:
        return "resigned"
    if seat in no_shows:
        return "no_show"
    return "stand_in" if table.stand_in_lead(seat) > 0 else None


def is_deserted(result: t.ResultRecorded) -> bool:
    """Whether only stand-ins are left, playing for people who can score nothing."""
    return all(
        one.forfeit == "resigned" or (one.forfeit == "no_show" and one.away)
        for one in result.placings
    )


def parts_won(own: t.Placing, placings: Sequence[t.Placing]) -> int:
    """A win is shared out by the opponents beaten. A tie is half, and a forfeit is beaten."""
    if own.forfeit:
        return 0
    others = [one for one in placings if one is not own]
    halves = sum(
        2 if one.forfeit or one.rank > own.rank else one.rank == own.rank for one in others
    )
    return _WIN * halves // (2 * len(others))


def as_points(parts: int) -> float:
    """Points as they are shown: to two decimals, and as a whole number where they are one."""
    points = round(WIN_POINTS * parts / _WIN, 2)
    return int(points) if points.is_integer() else points


def merits(tournament: Tournament, voided: Collection[str]) -> dict[str, Merit]:
    counted = [one.placings for one in _counted(tournament, voided)]
    points, opponents, wins = Counter[str](), Counter[str](), Counter[str]()
    for paired in tournament.rounds:
        points.update(dict.fromkeys(paired.byes, _WIN))
    for placings in counted:
        for one in placings:
            parts = parts_won(one, placings)
            points[one.player_id] += parts
            wins[one.player_id] += parts == _WIN
    for placings in counted:
        total = sum(points[one.player_id] for one in placings)
        for one in placings:
            if one.forfeit != "no_show":
                opponents[one.player_id] += (total - points[one.player_id]) // (len(placings) - 1)
    return {one: Merit(points[one], opponents[one], wins[one]) for one in tournament.entrants}


def _counted(tournament: Tournament, voided: Collection[str]) -> list[t.ResultRecorded]:
    return [one for table_id, one in tournament.results.items() if table_id not in voided]


def standings(tournament: Tournament, voided: Collection[str]) -> list[t.TournamentStanding]:
    """The best first. Those who are equal in everything share a rank."""
    games = Counter(one.player_id for r in _counted(tournament, voided) for one in r.placings)
    ranked = sorted(merits(tournament, voided).items(), key=lambda pair: pair[1], reverse=True)
    ranks: dict[Merit, int] = {}
    return [
        t.TournamentStanding(
            player_id,
            ranks.setdefault(merit, place),
            as_points(merit.points),
            as_points(merit.opponents_points),
            merit.wins,
            games[player_id],
            tournament.states[player_id],
        )
        for place, (player_id, merit) in enumerate(ranked, 1)
    ]


def by_round(tournament: Tournament, voided: Collection[str]) -> list[dict[str, float]]:
    """For each round, the points of everyone who had a bye or a result that counts."""
    rounds = []
    for paired in tournament.rounds:
        parts = dict.fromkeys(paired.byes, _WIN)
        for table in paired.tables:
            if (result := tournament.results.get(table.table_id)) and table.table_id not in voided:
                parts |= {one.player_id: parts_won(one, result.placings) for one in result.placings}
        rounds.append({player_id: as_points(won) for player_id, won in parts.items()})
    return rounds


def system(tournament: Tournament) -> t.PointsSystem:
    by_size = {
        size: [as_points(_WIN * beaten // (size - 1)) for beaten in reversed(range(size))]
        for size in tournament.plans
    }
    return t.PointsSystem(by_size, WIN_POINTS, Merit._fields[1:])
