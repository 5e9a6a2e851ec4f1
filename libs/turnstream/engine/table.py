"""A table as a fold of its log: seats, clocks, status and the hash chain. It knows no game."""

import sys
from collections.abc import Iterable
from typing import Any, NamedTuple, assert_never

from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts import entries as e
from turnstream.contracts.log import Fact, Header, Log, Record
from turnstream.contracts.results import Result
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import (
    STAND_IN,
    BotLevel,
    Ending,
    Head,
    Occupant,
    Question,
    Status,
    TableInfo,
    Wait,
)
from turnstream.engine import evidence
from turnstream.engine.seat_clocks import Reading, SeatClocks
from turnstream.engine.seating import Seating
from turnstream.engine.shapes import from_plain, to_plain

STEPS_KEPT = 100
"""How many moves back an undo can reach."""

_PLAY = frozenset({"MoveMade", "Undone", "StandingOrderSet", "OutageExcused"})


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
    """Whether a record of this kind always changes more than the course of play."""
    return record.facts[0].type not in _PLAY or record.facts[-1].type == "TableFinished"


class _BeforeMove(NamedTuple):
    """What an undo needs to know of the moment before a move."""

    version: int
    seat: int
    by_stand_in: bool
    waiting: tuple[int, ...]
    clocks: tuple[Reading, ...] | None


class Table(Seating):
    __slots__ = (
        "_before_moves",
        "_chain_key",
        "_stand_in_lead",
        "abandon_at",
        "at",
        "clocks",
        "dealt",
        "draws",
        "ended_at",
        "ending",
        "hash",
        "info_version",
        "nonces",
        "owner",
        "paused",
        "paused_until",
        "questions",
        "rated",
        "result",
        "ruleset_version",
        "secret",
        "status",
        "table_rules",
        "version",
        "waits",
    )

    def __init__(self, header: Header, secret: bytes) -> None:
        super().__init__(header)
        self.secret = secret
        self._chain_key = evidence.chain_key(secret)
        self.hash = evidence.link(self._chain_key, evidence.BEFORE_HEADER, header.as_stored())
        self.version = self.info_version = self.draws = 0
        self.at = header.created_at
        self.ruleset_version, self.table_rules = header.ruleset_version, header.table_rules
        self.owner = SESSIONS
        """The service that writes this log and serves its views."""
        self.status: Status = "open"
        self.nonces: tuple[str, ...] = ()
        self.rated = self.paused = self.dealt = False
        self.paused_until: int | None = None
        self.abandon_at: int | None = None
        self.ended_at: int | None = None
        self.ending: Ending | None = None
        self.result: Result | None = None
        self.waits: tuple[Wait, ...] = ()
        self.questions: tuple[Question, ...] = ()
        timed = header.settings.clock_seconds
        self.clocks = SeatClocks(header.settings, header.seats) if timed else None
        self._stand_in_lead = [0] * header.seats
        self._before_moves: tuple[_BeforeMove, ...] = ()

    @classmethod
    def from_log(cls, log: Log) -> "Table":
        table = cls(log.header, log.secret)
        for record in log.records:
            table.apply(record)
        return table

    # Reading.

    @property
    def sealed(self) -> bool:
        return self.ended_at is not None

    def seat_of(self, player_id: str | None) -> int | None:
        """The seat whose view a player gets: of several, the first that is to move."""
        seats = self._by_player.get(player_id)
        if seats is None:
            return None
        if len(seats) > 1:
            kept = tuple(seat for seat in seats if not self.players[seat].resigned) or seats
            seats = tuple(seat for seat in kept if not self.players[seat].bot) or kept
            for wait in self.waits:
                if wait.seat in seats:
                    return wait.seat
        return seats[0]

    def bot_for(self, wait: Wait) -> BotLevel | None:
        """The bot that is to make this move, if one is."""
        return self.players[wait.seat].bot or (STAND_IN if wait.overdue else None)

    def stand_in_lead(self, seat: int) -> int:
        """How many more of the seat's moves a bot has made than its present player has."""
        return self._stand_in_lead[seat]

    def open_question(self, *about: str) -> Question | None:
        waiting = (one for one in self.questions if one.declined_at is None)
        return next((one for one in waiting if one.about in about), None)

    def time_left(self, seat: int, at: int) -> int | None:
        """In milliseconds. None is no limit."""
        return self.clocks.read(seat, at).left if self.clocks else None

    def time_left_after_undo(self, seat: int, to_version: int, at: int) -> int | None:
        """The time that a seat would have if its own player went back to that version alone."""
        then = next((one.clocks for one in self._before_moves if one.version == to_version), None)
        return (
            self.clocks.left_after_own_undo(seat, then[seat], at) if self.clocks and then else None
        )

    def wait_of(self, seat: int) -> Wait | None:
        for wait in self.waits:
            if wait.seat == seat:
                return wait
        return None

    # Writing.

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

    # Folding.

    def apply(self, record: Record) -> None:
        first, last = record.facts[0], record.facts[-1]
        questions, was_warned, self.abandon_at = self.questions, self.abandon_at, None
        if first.type == "MoveMade":
            self._move(first.data["seat"], record)
        else:
            self._evolve(table_entry(first), record)
        if last.type == "TableFinished":
            self._evolve(table_entry(last), record)
        self.version, self.hash, self.draws = record.version, last.hash, record.draws
        self.at = record.at
        if self.clocks:
            self._run_clocks(self.clocks, record.at)
        if changes_info(record) or was_warned or self.questions != questions:
            self.info_version = record.version

    def ask(self, record: Record, kept: dict[int, Wait]) -> None:
        """Waits for the seats that the record leaves to move, anew unless they are `kept`."""
        self.waits = tuple(
            [kept.get(seat) or Wait(seat, record.version, record.at) for seat in record.to_move]
        )

    def _evolve(self, entry: e.TableEntry, record: Record) -> None:
        match entry:
            case e.TableOpened() | e.WinClaimed() | e.MoveMade() | e.StandingOrderSet():
                pass  # The header, the entry that follows, or `Game` has all that these change.
            case e.SeatTaken() | e.SeatLeft() | e.SeatHandedToBot() | e.SeatResumed():
                self._change_hands(entry, record)
            case e.SeatsSwapped(seat, other):
                self._swap(seat, other, record.at)
            case e.RematchDeclined(player_id):
                self._answer_offer(player_id)
            case e.OrganiserLeft():
                self._step_down(record.at)
            case e.TableStarted():
                self._start(entry, record.at)
            case e.TableDealt() | e.PositionDealt():
                self.dealt = True
                self.ask(record, {})
            case e.UndoRequested() | e.UndoAnswered() | e.PauseRequested() | e.PauseAnswered():
                self._ask_or_answer(entry, record)
            case e.Undone():
                self._undo(entry, record)
            case e.ClocksPaused() | e.ClocksResumed() | e.SeatHurried() | e.OutageExcused():
                self._change_clocks(entry, record.at)
            case e.RulesetUpgraded(ruleset_version):
                self.ruleset_version = ruleset_version
                if self.started_at is not None:
                    self._hand_to_ruleset()
                self.ask(record, {})
            case e.AbandonmentAnnounced(abandon_at):
                self.abandon_at = abandon_at
            case e.TableFinished(standings, table_rules):
                self.result, self.table_rules = Result(standings), table_rules
                claimed = record.facts[0].type == "WinClaimed"
                self._end("finished", "claimed" if claimed else "played", record.at)
            case e.TableAbandoned(reason):
                self._end("abandoned", reason, record.at)
            case _:
                assert_never(entry)

    def _start(self, entry: e.TableStarted, at: int) -> None:
        self.status, self.rated, self.started_at = "playing", entry.rated, at
        self.offered_to, self.filled_at = (), None
        self._hand_to_ruleset()
        if entry.nonce is not None:
            self.nonces += (entry.nonce,)
        if entry.seating:
            self._reseat(entry.seating, at)
        self._pass_on_charge(at)

    def _hand_to_ruleset(self) -> None:
        self.owner = sys.intern(f"{self.header.ruleset}@{self.ruleset_version}")

    def _end(self, status: Status, ending: Ending, at: int) -> None:
        self.status, self.ending, self.ended_at = status, ending, at
        self.waits = self.questions = ()

    def _change_hands(
        self, entry: e.SeatTaken | e.SeatLeft | e.SeatHandedToBot | e.SeatResumed, record: Record
    ) -> None:
        seat, at = entry.seat, record.at
        match entry:
            case e.SeatTaken(_, player_id, bot, nonce):
                self._take_seat(seat, Occupant(player_id, bot), record)
                if nonce is not None and self.started_at is None:
                    self.nonces += (nonce,)
                self._stand_in_lead[seat] = 0
                self._replace_wait(seat, at=at, turn=(record.version, at), overdue=False)
                if self.clocks:
                    self.clocks.give(seat, self.clocks.full, at)
                self._drop_questions("undo", "pause", "resume")
            case e.SeatLeft(_, removed):
                self._leave_seat(seat, removed, record)
                self._replace_wait(seat, overdue=False)
                self._drop_questions("undo", "pause", "resume")
            case e.SeatHandedToBot(_, bot, reason):
                self.players[seat] = replace(self.players[seat], bot=bot)
                if reason == "resigned":
                    self._resign(seat, at)
                else:
                    self._replace_wait(seat, overdue=True)
                self._drop_questions("undo", "pause", "resume")
            case e.SeatResumed():
                self.players[seat] = replace(self.players[seat], bot=None)
                self._replace_wait(seat, turn=(record.version, at))

    def _replace_wait(self, seat: int, **changes: Any) -> None:
        self.waits = tuple(
            replace(one, **changes) if one.seat == seat else one for one in self.waits
        )

    def _move(self, seat: int, record: Record) -> None:
        by_stand_in, own_wait = record.actor == e.BOT, self.wait_of(seat)
        if self.header.settings.undo:
            self._remember_before_move(seat, by_stand_in, record.at)
        self._stand_in_lead[seat] += 1 if by_stand_in else -1
        if self.questions:
            self._drop_questions("undo")
        # A seat that is still to move beside others keeps its wait, so that in a simultaneous
        # phase one seat's move does not make another's stale.
        kept = {wait.seat: wait for wait in self.waits if wait.seat != seat}
        self.ask(record, kept)
        if own_wait:
            self._continue_turn(own_wait, record)
        if self.clocks:
            self.clocks.moved(seat, by_stand_in, record.at)
            for asked in record.to_move:
                if asked not in kept:
                    self.clocks.asked_to_move(asked, record.at)

    def _continue_turn(self, before: Wait, record: Record) -> None:
        """T21: a player who is asked again after their own action is still in the same turn."""
        for wait in self.waits:
            if wait.version == record.version and self.players[wait.seat].player_id == record.actor:
                self._replace_wait(wait.seat, turn=before.turn_began)

    def _remember_before_move(self, seat: int, by_stand_in: bool, at: int) -> None:
        clocks, seats = self.clocks, range(self.header.seats)
        readings = tuple(clocks.read(one, at) for one in seats) if clocks else None
        waiting = tuple(wait.seat for wait in self.waits)
        before = _BeforeMove(self.version, seat, by_stand_in, waiting, readings)
        self._before_moves = (*self._before_moves[1 - STEPS_KEPT :], before)

    def _undo(self, entry: e.Undone, record: Record) -> None:
        undone = [one for one in self._before_moves if one.version >= entry.to_version]
        self._before_moves = self._before_moves[: len(self._before_moves) - len(undone)]
        for move in undone:
            self._stand_in_lead[move.seat] -= 1 if move.by_stand_in else -1
        self._drop_questions("undo")
        own_wait = self.wait_of(entry.seat)
        if self.clocks and undone:
            self._turn_clocks_back(self.clocks, undone, record)
        self.ask(record, {})
        if own_wait:
            self._continue_turn(own_wait, record)

    def _turn_clocks_back(
        self, clocks: SeatClocks, undone: list[_BeforeMove], record: Record
    ) -> None:
        """T16. An undo that everyone agreed to is the host's entry, so no seat is its actor's."""
        then, at, own = undone[0], record.at, self.seats_of(record.actor)
        untouched = set(then.waiting) - {move.seat for move in undone} if own else set()
        for seat in range(self.header.seats):
            reading = then.clocks[seat] if then.clocks else Reading(None, 0)
            if seat in own:
                clocks.give(seat, clocks.left_after_own_undo(seat, reading, at), at)
            elif not (seat in untouched and self.wait_of(seat)):
                clocks.give(seat, clocks.left_after_others_undo(reading), at)

    def _ask_or_answer(
        self,
        entry: e.UndoRequested | e.UndoAnswered | e.PauseRequested | e.PauseAnswered,
        record: Record,
    ) -> None:
        about_undo = isinstance(entry, e.UndoRequested | e.UndoAnswered)
        topics = ("undo",) if about_undo else ("pause", "resume")
        question, stamp = self.open_question(*topics), (entry.seat, record.version, record.at)
        match entry:
            case e.UndoRequested(_, to_version, asked):
                question = Question("undo", *stamp, asked or (), to_version=to_version)
            case e.PauseRequested(_, paused, seconds, asked):
                question = Question("pause" if paused else "resume", *stamp, asked, seconds=seconds)
            case _ if question and entry.agreed:
                waiting = tuple(seat for seat in question.waiting_for if seat != entry.seat)
                question = replace(question, waiting_for=waiting)
            case _ if question:
                withdrawn = entry.seat == question.seat
                question = None if withdrawn else replace(question, declined_at=record.at)
        others = tuple(one for one in self.questions if one.about not in topics)
        self.questions = (*others, question) if question else others

    def _drop_questions(self, *about: str) -> None:
        """A declined question stays, so that whoever asked it can still learn the answer."""
        self.questions = tuple(
            one for one in self.questions if one.about not in about or one.declined_at is not None
        )

    def _change_clocks(
        self, entry: e.ClocksPaused | e.ClocksResumed | e.SeatHurried | e.OutageExcused, at: int
    ) -> None:
        clocks = self.clocks = self.clocks or SeatClocks(self.header.settings, self.header.seats)
        match entry:
            case e.ClocksPaused(until):
                self.paused, self.paused_until = True, until
                self._drop_questions("pause")
            case e.ClocksResumed() if self.paused:
                self.paused, self.paused_until = False, None
                self._drop_questions("resume")
            case e.ClocksResumed():  # Release 0.1.0 wrote this when a stopped table went on.
                for wait in self.waits:
                    clocks.give(wait.seat, clocks.full, at)
            case e.SeatHurried(seat, seconds):
                clocks.give(seat, 1000 * seconds, at)
            case e.OutageExcused(seat, milliseconds):
                clocks.excuse(seat, milliseconds, at)

    def _run_clocks(self, clocks: SeatClocks, at: int) -> None:
        """T9: a clock runs while its player is to move in person, unless the game is paused."""
        thinking = [w.seat for w in self.waits if self.players[w.seat].in_person and not w.overdue]
        clocks.run_only(() if self.paused else thinking, at)
        self.waits = tuple([_with_clock(wait, clocks) for wait in self.waits])

    # What is stored beside the log.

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
            table_rules=self.table_rules,
            in_charge=self.in_charge,
            in_charge_since=self.in_charge_since,
            former_players=self.departures,
            resignations=self.resignations,
            resigned_at=self.resigned_at,
            questions=self.questions,
            paused_until=self.paused_until,
            kept_for=header.kept_for,
            offered_to=self.offered_to,
            filled_at=self.filled_at,
            warned_at=self.at if self.abandon_at else None,
            abandon_at=self.abandon_at,
            ending=self.ending,
            private_chat=header.private_chat,
            kind=self.kind,
            tournament=header.tournament or None,
        )


def _with_clock(wait: Wait, clocks: SeatClocks) -> Wait:
    """The wait as the head stores it, so that others can tell the deadline without the log."""
    started, left = clocks.started[wait.seat], clocks.left[wait.seat]
    if started not in (None, wait.at):
        wait = replace(wait, at=started, turn=wait.turn_began)
    return replace(wait, allowed_ms=None if left == clocks.full else left)
