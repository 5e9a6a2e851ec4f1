"""Who sits with whom in the next round. It follows from the log and the secret alone."""

import base64
import hmac
from collections import Counter
from collections.abc import Collection
from itertools import permutations

from turnstream.contracts import tournaments as t
from turnstream.engine import evidence
from turnstream.engine.rng import Rng
from turnstream.engine.tournament import points
from turnstream.engine.tournament.repeats import seat_apart
from turnstream.engine.tournament.state import Tournament


def pair(tournament: Tournament, secret: bytes, voided: Collection[str]) -> t.RoundPaired:
    number = len(tournament.rounds) + 1
    seed = evidence.seed(secret, tournament.nonces)
    chance = Rng(hmac.digest(seed, b"round %d" % number, "sha256"))
    merits = points.merits(tournament, voided)
    # The sort is stable, so the shuffle decides between players who are equal.
    ranked = sorted(chance.shuffled(tournament.active), key=merits.__getitem__, reverse=True)
    sizes = table_sizes(len(ranked), tournament.plans.keys())
    byes = _byes(tournament, ranked, len(ranked) - sum(sizes))
    seated = [one for one in ranked if one not in byes]
    lateness, tables = _lateness(tournament), []
    for places in seat_apart(sizes, _meetings(tournament, seated), chance):
        company = chance.shuffled(seated[place] for place in sorted(places))
        players = tuple(sorted(company, key=lateness.__getitem__, reverse=True))
        tables.append(t.Pairing(_table_id(tournament, secret, number, players), players))
    return t.RoundPaired(tuple(tables), byes, tuple(sorted(voided)))


def table_sizes(players: int, allowed: Collection[int]) -> list[int]:
    """Seats as many as possible, at as few tables as possible, which are as even as possible."""
    # By the number of players: the count of tables, the sum of their sizes squared, and one size.
    best = {0: (0, 0, 0)}
    for seated in range(1, players + 1):
        rests = ((size, best[seated - size]) for size in allowed if seated - size in best)
        if ways := [(rest[0] + 1, rest[1] + size * size, size) for size, rest in rests]:
            best[seated] = min(ways)
    sizes, left = [], max(best)
    while left:
        sizes.append(best[left][2])
        left -= sizes[-1]
    return sorted(sizes, reverse=True)


def _byes(tournament: Tournament, ranked: list[str], count: int) -> tuple[str, ...]:
    """The lowest in the standings, among those who have had the fewest byes."""
    had = Counter(one for paired in tournament.rounds for one in paired.byes)
    lowest_first = ranked[::-1]
    return tuple(sorted(lowest_first, key=had.__getitem__)[:count])


def _meetings(tournament: Tournament, seated: list[str]) -> list[bytearray]:
    places = {player_id: place for place, player_id in enumerate(seated)}
    met = [bytearray(len(seated)) for _ in seated]
    for paired in tournament.rounds:
        for table in paired.tables:
            for one, other in permutations([places[p] for p in table.players if p in places], 2):
                met[one][other] += 1
    return met


def _lateness(tournament: Tournament) -> Counter[str]:
    """By player, how many more have sat before them than after them. The latest now go first."""
    lateness = Counter[str]()
    for paired in tournament.rounds:
        for table in paired.tables:
            for seat, player_id in enumerate(table.players):
                lateness[player_id] += seat - (len(table.players) - 1 - seat)
    return lateness


def _table_id(tournament: Tournament, secret: bytes, number: int, players: tuple[str, ...]) -> str:
    """The same table always gets the same id, so asking for it twice makes it once.

    The players are part of it because a restored backup may pair a round again, and differently.
    It is in the tournament's partition, so one commit can store a result and the feed's position.
    """
    bits = hmac.digest(secret, b"table" + evidence.canonical([number, players]), "sha256")
    partition = tournament.id.partition("-")[0]
    return f"{partition}-{base64.b32encode(bits[:10]).decode().lower()}"
