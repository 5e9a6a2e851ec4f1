"""A table with its ruleset: the fold of a game's events, and the making of new records."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts import entries as e
from turnstream.contracts import limits
from turnstream.contracts.log import Log, Record
from turnstream.contracts.results import Standing
from turnstream.contracts.tables import TABLE_RULES
from turnstream.contracts.views import UndoRequest, View
from turnstream.engine import evidence, play_on, undo
from turnstream.engine.blanks import blanks_of, too_many_moves
from turnstream.engine.options import join_options
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, advance
from turnstream.engine.shapes import from_plain, shapes, to_plain
from turnstream.engine.table import Stamp, Table, table_entry
from turnstream.engine.table_rules import results, undoing
from turnstream.engine.undo import UNDO_SCOPES as UNDO_SCOPES


class BrokenRules(Exception):
    """A ruleset gave an answer that no game may give."""


def events_of(rules: AnyRuleset, record: Record) -> list[Any]:
    """The game's own events in a record, as its structs."""
    types = shapes(rules).events
    return [
        from_plain(fact.data, types[fact.type])
        for fact in record.facts
        if fact.type not in e.TABLE_ENTRIES
    ]


class Game:
    """Each method that makes a record does all that can fail before it changes anything."""

    __slots__ = (
        "_seed",
        "checkpoints",
        "options",
        "orders",
        "rules",
        "state",
        "table",
        "table_rules",
    )

    def __init__(self, rules: AnyRuleset, table: Table, options: Any = None) -> None:
        """`options` spares decoding the header's again, where the caller has them."""
        header = table.header
        self.rules = rules
        self.table = table
        self.options = options or join_options(rules, header.options, header.cards)
        self.state: Any = None
        self.checkpoints: list[undo.Checkpoint] = []
        self.orders: tuple[tuple[int, str], ...] = ()
        self.table_rules = header.table_rules
        """The edition that will rank the seats. A host sets its own, whatever the header says."""
        self._seed = b""

    @classmethod
    def from_log(cls, rules: AnyRuleset, log: Log) -> "Game":
        game = cls(rules, Table(log.header, log.secret))
        for record in log.records:
            game.apply(record)
        return game

    # Reading.

    @property
    def undo_request(self) -> UndoRequest | None:
        asked = self.table.open_question("undo") if self.table.questions else None
        return UndoRequest(asked.seat, asked.to_version or 0, asked.waiting_for) if asked else None

    def to_move(self) -> tuple[int, ...]:
        if self.table.status != "playing" or not self.table.dealt:
            return ()
        return self._to_move_in(self.state)

    def _to_move_in(self, state: Any) -> tuple[int, ...]:
        return tuple(self.rules.to_move(state, self.table.header.seats))

    def view(self, seat: int | None, face_up: bool = False) -> View:
        table = self.table
        to_move = tuple([wait.seat for wait in table.waits])
        view = View(table.version, table.status, seat, to_move, (), None, table.result)
        if not table.dealt:
            return view
        rules, state = self.rules, self.state
        view.state = rules.open_view(state) if face_up else rules.view(state, seat)
        if table.sealed:
            return view
        view.undo_request = self.undo_request
        if table.clocks and table.header.settings.increment_seconds is not None:
            view.banks = list(table.clocks.left)
        if seat is None:
            return view
        if self.orders:
            view.orders = [order for holder, order in self.orders if holder == seat]
        if table.players[seat].absent:
            return view  # A bot stands in, so the player has no move to make.
        if seat in to_move:
            view.legal = rules.legal(state, seat)
            if len(view.legal) > limits.LEGAL_MOVES:
                raise BrokenRules(too_many_moves(len(view.legal)))
            view.blanks = blanks_of(rules, state, seat)
        if self.checkpoints:
            view.undo = undoing.on_offer(table, self.checkpoints, seat)
        return view

    def accepts(self, seat: int, move: Struct) -> bool:
        """Whether the rules would allow the move. The trial shows them no real draw."""
        return not isinstance(self.rules.decide(self.state, seat, move, QuickRng(0)), Refusal)

    def due_order(self) -> tuple[int, Any, str] | None:
        """A move that a standing order makes now: its seat, the move, and the order."""
        for seat, order in self.orders:
            if self.table.wait_of(seat) and not self.table.players[seat].bot:
                move = self.rules.ordered_move(self.state, seat, order)
                if move is not None:
                    return seat, move, order
        return None

    def ordered_move(self) -> tuple[int, Any] | None:
        """A move that a standing order makes now, with its seat."""
        due = self.due_order()
        return due[:2] if due else None

    def set_order(self, seat: int, order: str, active: bool) -> None:
        others = tuple(held for held in self.orders if held != (seat, order))
        self.orders = (*others, (seat, order)) if active else others

    # Writing.

    def deal(self, stamp: Stamp, fingerprint: e.Fingerprint | None = None) -> Record:
        rules, header, rng = self.rules, self.table.header, self._rng()
        if header.origin:
            state = play_on.starting_state(rules, header.origin, self.options, rng)
            dealt = e.PositionDealt(to_plain(state), fingerprint)
            return self._record(stamp, dealt, (), state, rng.draws)
        events = rules.setup(header.seats, self.options, rng)
        state = advance(rules, rules.initial(header.seats, self.options), events)
        return self._record(stamp, e.TableDealt(fingerprint), events, state, rng.draws)

    def move(
        self, stamp: Stamp, seat: int, move: Struct, order: str | None = None
    ) -> Record | Refusal:
        """Plays a move for a seat that is to move. `order` is the standing order that makes it."""
        rng = self._rng()
        events = self.rules.decide(self.state, seat, move, rng)
        if isinstance(events, Refusal):
            return events
        state = advance(self.rules, self.state, events)
        return self._record(
            stamp, e.MoveMade(seat, to_plain(move), order), events, state, rng.draws
        )

    def write(self, stamp: Stamp, entry: e.TableEntry) -> Record:
        """Adds any other platform entry."""
        entries, to_move = [entry], tuple[int, ...]()
        if isinstance(entry, e.WinClaimed):
            entries.append(e.TableFinished(results.claimed_standings(self.table), TABLE_RULES))
        elif isinstance(entry, e.Undone):
            earlier = self.checkpoints[self._checkpoint_at(entry.to_version)].state
            to_move = self._to_move_in(earlier)
        elif not isinstance(entry, e.TableAbandoned):
            to_move = self.to_move()
        record = self.table.compose(stamp, entries, self.table.draws, to_move)
        self.apply(record)
        return record

    def _rng(self) -> Rng:
        self._seed = self._seed or evidence.seed(self.table.secret, self.table.nonces)
        return Rng(self._seed, self.table.draws)

    def _record(
        self, stamp: Stamp, cause: e.TableEntry, events: Sequence[Any], state: Any, draws: int
    ) -> Record:
        entries = [cause, *events]
        standings = self.rules.result(state)
        if standings is not None:
            to_move: tuple[int, ...] = ()
            entries.append(self._finish(standings, state, cause, stamp))
        elif not (to_move := self._to_move_in(state)):
            raise BrokenRules("the game is not over, but no seat is to move")
        record = self.table.compose(stamp, entries, draws, to_move)
        self._advance(record, events, state)
        return record

    def _finish(
        self, standings: Sequence[Standing], state: Any, cause: e.TableEntry, stamp: Stamp
    ) -> e.TableFinished:
        if sorted(one.seat for one in standings) != list(range(self.table.header.seats)):
            raise BrokenRules("the result must list each seat once")
        if self.table_rules == 1:
            return e.TableFinished(results.first_edition_standings(self.table, standings))
        last_move = (cause.seat, stamp.actor == e.BOT) if isinstance(cause, e.MoveMade) else None
        tie_break = partial(self.rules.tie_break, state)
        ranked = results.final_standings(self.table, standings, tie_break, last_move)
        return e.TableFinished(ranked, self.table_rules)

    # Folding.

    def apply(self, record: Record) -> None:
        """Folds a stored record."""
        rules, first = self.rules, record.facts[0]
        if first.type == "MoveMade":
            state = self.state
        elif first.type == "TableDealt":
            state = rules.initial(self.table.header.seats, self.options)
        elif first.type == "PositionDealt":
            state = from_plain(first.data["state"], shapes(rules).state)
        else:
            self._evolve(table_entry(first), record)
            return
        events = events_of(rules, record)
        self._advance(record, events, advance(rules, state, events))

    def _advance(self, record: Record, events: Sequence[Any], state: Any) -> None:
        table, rules, first = self.table, self.rules, record.facts[0]
        orders = self.orders and tuple(
            (seat, order)
            for seat, order in self.orders
            if not any(rules.order_lapses(order, event) for event in events)
        )
        if table.header.settings.undo and first.type == "MoveMade":
            if record.draws != table.draws or any(map(rules.reveals, events)):
                self.checkpoints = []
            else:
                point = undo.Checkpoint(table.version, self.state, first.data["seat"], record.actor)
                self.checkpoints = [*self.checkpoints[1 - undo.STEPS_KEPT :], point]
        self.state, self.orders = state, orders
        table.apply(record)

    def _checkpoint_at(self, version: int) -> int:
        for index, point in enumerate(self.checkpoints):
            if point.version == version:
                return index
        raise LookupError(f"version {version} is not one that an undo may return to")

    def _evolve(self, entry: e.TableEntry, record: Record) -> None:
        match entry:
            case e.UndoRequested(seat, to_version, None):  # Release 0.1.0 did not say who is asked.
                asked = undo.must_agree(self.table, self.checkpoints, seat, to_version)
                (fact,) = record.facts
                record = replace(record, facts=[replace(fact, data={**fact.data, "asked": asked})])
            case e.Undone(_, to_version):
                index = self._checkpoint_at(to_version)
                self.state = self.checkpoints[index].state
                self.checkpoints = self.checkpoints[:index]
            case e.StandingOrderSet(seat, order, active):
                self.set_order(seat, order, active)
            case e.SeatLeft(seat) | e.SeatHandedToBot(seat):
                self.orders = tuple(held for held in self.orders if held[0] != seat)
        self.table.apply(record)
