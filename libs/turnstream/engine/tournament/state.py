"""A tournament as a fold of its log."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from turnstream.contracts import tournaments as t


class PairedRound(NamedTuple):
    at: int
    tables: tuple[t.Pairing, ...]
    byes: tuple[str, ...]


class Tournament:
    def __init__(self, first: t.TournamentLine) -> None:
        if not isinstance(first.entry, t.TournamentOpened):
            raise ValueError("a tournament's log begins with TournamentOpened")
        self.opened = first.entry
        self.id = first.entry.tournament_id
        self.organiser, self.created_at, self.version = first.actor, first.at, first.version
        self.plans = {plan.seats: plan for plan in first.entry.plans}
        self.status: t.TournamentStatus = "open"
        self.ended: t.TournamentEnded | None = None
        self.states: dict[str, t.EntrantState] = {}
        """Everyone who has ever signed up, in the order in which they first did."""
        self.starters: list[str] = []
        self.sign_ups = Counter[str]()
        self.nonces: list[str] = []
        self.rounds: list[PairedRound] = []
        self.running: dict[str, t.Pairing] = {}
        """By id, the tables of the latest round that have no result yet."""
        self.called_off: set[str] = set()
        self.results: dict[str, t.ResultRecorded] = {}
        self.last_result_at = 0
        self.commands = {(first.actor, first.command_id)}
        """Who has given which idempotency key."""

    @classmethod
    def from_lines(cls, lines: Sequence[t.TournamentLine]) -> "Tournament":
        tournament = cls(lines[0])
        for line in lines[1:]:
            tournament.apply(line)
        return tournament

    @property
    def active(self) -> list[str]:
        """Those who are to be seated in the next round."""
        return [player_id for player_id, state in self.states.items() if state == "in"]

    @property
    def entrants(self) -> list[str]:
        """Those who are in the standings. Whoever left before the start is not."""
        return self.starters or self.active

    @property
    def fewest_players(self) -> int:
        return min(self.plans)

    def apply(self, line: t.TournamentLine) -> None:
        self.version = line.version
        self.commands.add((line.actor, line.command_id))
        match entry := line.entry:
            case t.TournamentOpened():
                raise ValueError("a tournament is opened only once")
            case t.EntrantJoined(player_id, nonce):
                self.states[player_id] = "in"
                self.sign_ups[player_id] += 1
                self.nonces += [] if nonce is None else [nonce]
            case t.EntrantLeft(player_id, reason):
                self.states[player_id] = reason
            case t.TournamentStarted():
                self.status, self.starters = "playing", self.active
            case t.RoundPaired(tables, byes):
                self.rounds.append(PairedRound(line.at, tables, byes))
                self.running = {table.table_id: table for table in tables}
            case t.TableCalledOff(table_id):
                self.called_off.add(table_id)
            case t.ResultRecorded():
                self._record(entry, line.at)
            case t.TournamentEnded():
                self.status, self.ended, self.running = "finished", entry, {}
            case _:
                assert_never(entry)

    def _record(self, result: t.ResultRecorded, at: int) -> None:
        del self.running[result.table_id]
        self.results[result.table_id], self.last_result_at = result, at
        for one in result.placings:
            if one.forfeit == "no_show" and one.away and self.states[one.player_id] == "in":
                self.states[one.player_id] = "absent"

    def info(self) -> t.TournamentInfo:
        return t.TournamentInfo(
            tournament_id=self.id,
            version=self.version,
            status=self.status,
            ending=self.ended.ending if self.ended else None,
            organiser=self.organiser,
            ruleset=self.opened.plans[0].ruleset,
            seats=max(self.plans),
            planned_rounds=self.opened.rounds,
            round=len(self.rounds),
            entrants=len(self.entrants),
            settings=self.opened.settings,
            created_at=self.created_at,
        )
