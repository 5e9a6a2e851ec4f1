"""Carrying a command out: the decider's entries, the game's moves, and what follows from them."""

from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.errors import Problem
from turnstream.contracts.log import Record
from turnstream.engine.blanks import unless_loggable
from turnstream.engine.game import BrokenRules, Game
from turnstream.engine.ruleset import Refusal
from turnstream.engine.shapes import read_move
from turnstream.engine.table import Stamp, Table
from turnstream.engine.table_rules import moving, timing
from turnstream.engine.table_rules.basics import Attempt, unless_running
from turnstream.engine.table_rules.decider import consequence, decide

_read_json = msgspec.json.Decoder(dict[str, object]).decode


class Referee:
    """Carries out one command at one table. It does no I/O, and a refusal changes nothing.

    `game` is None in sessions, which knows no game. `keep` gets each record as soon as the table
    has folded it, because a game's rules may yet fail on a later one.
    """

    __slots__ = ("_by", "_game", "_keep", "_stamp", "_table")

    def __init__(
        self,
        table: Table,
        game: Game | None,
        stamp: Stamp,
        keep: Callable[[Record], object],
        outages: Sequence[tuple[int, int]] = (),
    ) -> None:
        self._table, self._game, self._stamp, self._keep = table, game, stamp, keep
        excused = timing.excused_time(table, outages, stamp.at) if outages else {}
        self._by = Attempt(None if stamp.actor == e.HOST else stamp.actor, stamp.at, excused)

    def carry_out(self, command: c.Command) -> int | Problem:
        """Returns the seat that the command has taken, or else the table's version."""
        match command:
            case c.MakeMove(move, expected, chosen):
                seat = moving.players_seat(self._table, self._by, chosen)
                answer = self._move(self._stamp, seat, move, expected)
            case c.BotMove(seat, move, expected):
                stamp = replace(self._stamp, actor=e.BOT)
                answer = self._move(stamp, moving.bots_seat(self._table, seat), move, expected)
            case c.SetOrder(order, active):
                answer = self._set_order(order, active)
            case _:
                answer = self._decide(command)
        if self._game and self._game.orders and not isinstance(answer, Problem):
            self._follow_orders(self._game)
        return answer

    def excuse_outages(self) -> None:
        """T13: this comes before any other entry, which might stop a clock or change it."""
        for seat, milliseconds in self._by.excused.items():
            self._write(e.OutageExcused(seat, milliseconds), e.HOST)
        self._by = self._by._replace(excused={})

    def write_what_follows(self) -> None:
        """Adds the entries that the host owes with no command."""
        while following := consequence(self._table, self._stamp.at):
            self._write(following, e.HOST)

    def _decide(self, command: c.Command) -> int | Problem:
        table = self._table
        entries = decide(table, self._game.checkpoints if self._game else [], self._by, command)
        if isinstance(entries, Problem):
            return entries
        for entry in entries:
            self.excuse_outages()
            self._write(entry, self._stamp.actor)
        if entries:
            self.write_what_follows()
        if isinstance(command, c.Join | c.AddBot):
            taken = [entry.seat for entry in entries if isinstance(entry, e.SeatTaken)]
            return (taken or table.seats_of(self._by.player_id))[0]
        return table.version

    def _write(self, entry: e.TableEntry, actor: str) -> None:
        writer = self._game or self._table
        self._keep(writer.write(replace(self._stamp, actor=actor), entry))

    def _move(
        self, stamp: Stamp, seat: int | Problem, text: bytes, expected: int | None
    ) -> int | Problem:
        if isinstance(seat, Problem):
            return seat
        assert self._game
        try:
            plain = _read_json(text)
            move = read_move(self._game.rules, plain)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            return Problem(400, "malformed_move", f"the move is malformed: {error}")
        if refusal := moving.unless_to_move(self._table, seat, expected):
            return refusal
        if self._game.rules.blanks(self._game.state, seat) and (
            refusal := unless_loggable(plain, len(text))
        ):
            return refusal
        if self._by.excused and self._game.accepts(seat, move):
            self.excuse_outages()
        record = self._game.move(stamp, seat, move)
        if isinstance(record, Refusal):
            return Problem(422, "illegal_move", f"{record.rule}: {record.reason}", record.rule)
        self._keep(record)
        return record.version

    def _set_order(self, order: str, active: bool) -> int | Problem:
        """T22: an order makes no entry, since the other seats could count it."""
        if self._game is None:
            return unless_running(self._table) or self._table.version
        seat = moving.ordering_seat(self._table, self._game.rules, self._by, order)
        if isinstance(seat, Problem):
            return seat
        self._game.set_order(seat, order, active)
        return self._table.version

    def _follow_orders(self, game: Game) -> None:
        while due := game.due_order():
            self.excuse_outages()
            record = game.move(replace(self._stamp, actor=e.ORDER), *due)
            if isinstance(record, Refusal):
                raise BrokenRules(f"a standing order made the illegal move {due[1]!r}")
            self._keep(record)
