"""A tournament with no server and no games: its results are simply written down."""

from turnstream.contracts import commands as c
from turnstream.contracts import tournaments as t
from turnstream.contracts.errors import Problem
from turnstream.contracts.tables import Settings
from turnstream.engine import evidence
from turnstream.engine.tournament import decider, points
from turnstream.engine.tournament.state import Tournament

ORGANISER = "organiser"


class Paper:
    """Its players are p0, p1 and so on. It has started, unless `start` is False."""

    def __init__(self, players, seats=4, rounds=3, fewest=2, secret=bytes(32), start=True):
        self.secret, self.now = secret, 0
        plans = tuple(c.Plan("game", 1, n, {}, None, False) for n in range(seats, fewest - 1, -1))
        commitment = evidence.commitment(secret)
        opened = t.TournamentOpened("0-" + "a" * 16, rounds, plans, Settings(), commitment)
        self.tournament = Tournament(t.TournamentLine(1, 0, ORGANISER, "", opened))
        for number in range(players):
            self.give(f"p{number}", c.JoinTournament())
        if start:
            assert self.give(ORGANISER, c.StartTournament()) is None

    def write(self, entry, actor="host"):
        line = t.TournamentLine(self.tournament.version + 1, self.now, actor, "", entry)
        self.tournament.apply(line)

    def give(self, player_id, command, **known):
        """Returns the code of the refusal, if there is one."""
        by = decider.Occasion(player_id, self.now, self.secret, **known)
        ruling = decider.decide(self.tournament, by, command)
        if isinstance(ruling, Problem):
            return ruling.code
        for entry in ruling:
            self.write(entry, player_id or "host")
        return None

    def next_round(self, gone=(), voided=()):
        """Returns the pairing, or the end of the tournament."""
        assert decider.is_between_rounds(self.tournament)
        while decider.is_between_rounds(self.tournament):
            for entry in decider.next_step(self.tournament, self.secret, gone, voided):
                self.write(entry)
        return entry

    def finish(self, table, best_first=None):
        """By default the lower number wins."""
        order = best_first or sorted(table.players, key=lambda one: int(one[1:]))
        self.record(table, *(t.Placing(one, 1 + order.index(one)) for one in table.players))

    def record(self, table, *placings):
        self.write(t.ResultRecorded(table.table_id, False, placings))

    def play_round(self):
        paired = self.next_round()
        for table in paired.tables:
            self.finish(table)
        return paired

    def standings(self, voided=()):
        return {one.player_id: one for one in points.standings(self.tournament, voided)}
