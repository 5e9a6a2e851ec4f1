"""A table as a fold of its log: seats, status and the end of the hash chain. Knows no game."""

import sys
from collections.abc import Iterable
from typing import Any, assert_never

from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts import entries as e
from turnstream.contracts.log import Fact, Header, Log, Record
from turnstream.contracts.results import Result
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import Head, Occupant, Status, TableInfo, Wait
from turnstream.engine import evidence
from turnstream.engine.shapes import from_plain, to_plain

_NOBODY = Occupant()
_PLAY = frozenset({"MoveMade", "UndoRequested", "UndoAnswered", "Undone", "StandingOrderSet"})


class Stamp(Struct, frozen=True, gc=False):
    """Who caused an entry, by which command, and when."""

    actor: str
    command_id: str
    at: int
    correlation_id: str = ""


def table_entry(fact: Fact) -> e.TableEntry:
    entry: e.TableEntry = from_plain(fact.data, e.TABLE_ENTRIES[fact.type])
    return entry


def changes_info(record: Record) -> bool:
    """Whether the record changes more than the course of play."""
    return record.facts[0].type not in _PLAY or record.facts[-1].type == "TableFinished"


class Table:
    __slots__ = (
        "_chain_key",
        "_seats",
        "at",
        "dealt",
        "draws",
        "ended_at",
        "former_players",
        "hash",
        "header",
        "info_version",
        "nonces",
        "owner",
        "paused",
        "players",
        "rated",
        "result",
        "ruleset_version",
        "secret",
        "started_at",
        "status",
        "version",
        "waits",
    )

    def __init__(self, header: Header, secret: bytes) -> None:
        self.header = header
        self.secret = secret
        self._chain_key = evidence.chain_key(secret)
        self.hash = evidence.link(self._chain_key, evidence.BEFORE_HEADER, header.as_stored())
        self.version = self.info_version = self.draws = 0
        self.at = header.created_at
        self.ruleset_version = header.ruleset_version
        self.owner = SESSIONS
        """The service that writes this log and serves its views."""
        self.status: Status = "open"
        self.players = [_NOBODY] * header.seats
        self._seats: dict[str | None, tuple[int, ...]] = {}
        self.former_players: tuple[str | None, ...] = ()
        """Those who were replaced after the start."""
        self.nonces: tuple[str, ...] = ()
        self.rated = self.paused = self.dealt = False
        self.started_at: int | None = None
        self.ended_at: int | None = None
        self.result: Result | None = None
        self.waits: tuple[Wait, ...] = ()

    @classmethod
    def from_log(cls, log: Log) -> "Table":
        table = cls(log.header, log.secret)
        for record in log.records:
            table.apply(record)
        return table

    @property
    def sealed(self) -> bool:
        return self.ended_at is not None

    def seats_of(self, player_id: str | None) -> list[int]:
        return list(self._seats.get(player_id, ()))

    def seat_of(self, player_id: str | None) -> int | None:
        """The seat whose view a player gets: of several, the first that is to move."""
        seats = self._seats.get(player_id)
        if seats is None:
            return None
        if len(seats) > 1:
            seats = tuple(seat for seat in seats if not self.players[seat].bot) or seats
            for wait in self.waits:
                if wait.seat in seats:
                    return wait.seat
        return seats[0]

    def wait_of(self, seat: int) -> Wait | None:
        for wait in self.waits:
            if wait.seat == seat:
                return wait
        return None

    def compose(
        self, stamp: Stamp, entries: Iterable[Struct], draws: int, to_move: tuple[int, ...]
    ) -> Record:
        """The record that would add these entries to the chain. Changes nothing."""
        version, last, facts = self.version, self.hash, []
        actor, command_id, at = stamp.actor, stamp.command_id, stamp.at
        line: dict[str, Any] = {"actor": actor, "at": at, "command_id": command_id, "draws": draws}
        for entry in entries:
            line["data"] = data = to_plain(entry)
            line["type"] = tag = data.pop("type")
            line["version"] = version = version + 1
            last = evidence.link(self._chain_key, last, line)
            facts.append(Fact(tag, data, last))
        return Record(version, at, actor, command_id, stamp.correlation_id, draws, to_move, facts)

    def write(self, stamp: Stamp, entry: e.TableEntry) -> Record:
        """Adds an entry that leaves the game's state and the seats to move as they are."""
        ends = isinstance(entry, e.TableAbandoned)
        to_move = () if ends else tuple(wait.seat for wait in self.waits)
        record = self.compose(stamp, (entry,), self.draws, to_move)
        self.apply(record)
        return record

    def apply(self, record: Record) -> None:
        first, last = record.facts[0], record.facts[-1]
        self.version, self.hash, self.draws = record.version, last.hash, record.draws
        self.at = record.at
        if first.type == "MoveMade":
            # A seat that is still to move beside others keeps its wait, so that in a
            # simultaneous phase one seat's move does not make another's stale.
            mover = first.data["seat"]
            self.ask(record, {wait.seat: wait for wait in self.waits if wait.seat != mover})
        else:
            self._evolve(table_entry(first), record)
        if last.type == "TableFinished":
            self._evolve(table_entry(last), record)
        if changes_info(record):
            self.info_version = record.version

    def ask(self, record: Record, kept: dict[int, Wait]) -> None:
        """Waits for the seats that the record leaves to move, anew unless they are `kept`."""
        self.waits = tuple(
            [kept.get(seat) or Wait(seat, record.version, record.at) for seat in record.to_move]
        )

    def _sit(self, seat: int, occupant: Occupant) -> None:
        self.players[seat] = occupant
        self._seats = {}
        for one, who in enumerate(self.players):
            if who.player_id is not None:
                self._seats[who.player_id] = (*self._seats.get(who.player_id, ()), one)

    def _hand_to_ruleset(self) -> None:
        self.owner = sys.intern(f"{self.header.ruleset}@{self.ruleset_version}")

    def _restart_clocks(self, at: int, seat: int | None = None) -> None:
        self.waits = tuple(
            replace(wait, at=at) if seat in (None, wait.seat) else wait for wait in self.waits
        )

    def _end(self, status: Status, at: int) -> None:
        self.status, self.ended_at, self.waits = status, at, ()

    def _evolve(self, entry: e.TableEntry, record: Record) -> None:
        started = self.started_at is not None
        match entry:
            case e.TableOpened():
                pass  # The header says it all.
            case e.SeatTaken(seat, player_id, bot, nonce):
                self._sit(seat, Occupant(player_id, bot, replaced=started))
                if nonce is not None and not started:
                    self.nonces += (nonce,)
                self._restart_clocks(record.at, seat)
            case e.SeatLeft(seat):
                if started:
                    self.former_players += (self.players[seat].player_id,)
                self._sit(seat, Occupant(replaced=started))
            case e.TableStarted(nonce, rated):
                self.status, self.rated, self.started_at = "playing", rated, record.at
                self._hand_to_ruleset()
                if nonce is not None:
                    self.nonces += (nonce,)
            case e.TableDealt() | e.PositionDealt() | e.Undone():
                self.dealt = True
                self.ask(record, {})
            case e.SeatHandedToBot(seat, bot, reason):
                resigned = reason == "resigned"
                self.players[seat] = replace(self.players[seat], bot=bot, resigned=resigned)
            case e.SeatResumed(seat):
                self.players[seat] = replace(self.players[seat], bot=None)
                self._restart_clocks(record.at, seat)
            case e.ClocksPaused():
                self.paused = True
            case e.ClocksResumed():
                self.paused = False
                self._restart_clocks(record.at)
            case e.RulesetUpgraded(ruleset_version):
                self.ruleset_version = ruleset_version
                if started:
                    self._hand_to_ruleset()
                self.ask(record, {})
            case e.TableFinished(standings):
                self.result = Result(standings)
                self._end("finished", record.at)
            case e.TableAbandoned():
                self._end("abandoned", record.at)
            case e.MoveMade() | e.UndoRequested() | e.UndoAnswered() | e.StandingOrderSet():
                pass  # `Game` folds these.
            case _:
                assert_never(entry)

    def head(self) -> Head:
        return Head(self.version, self.owner, self.at, self.waits, self.ended_at is not None)

    def info(self) -> TableInfo:
        header, origin = self.header, self.header.origin
        return TableInfo(
            table_id=header.table_id,
            version=self.info_version,
            ruleset=header.ruleset,
            ruleset_version=self.ruleset_version,
            status=self.status,
            seats=header.seats,
            players=tuple(self.players),
            creator=header.creator,
            options=header.options,
            custom_cards=header.custom_cards,
            settings=header.settings,
            rated=self.rated,
            paused=self.paused,
            commitment=header.commitment,
            nonces=self.nonces,
            created_at=header.created_at,
            started_at=self.started_at,
            ended_at=self.ended_at,
            result=self.result,
            played_on_from=(origin.table_id, origin.version) if origin else None,
        )
