"""Playing a script under the present rules, into the log of a fresh table. It does no I/O."""

from typing import Any

import msgspec

from turnstream.cli.dev.script import Context, Flags, MoveScript, ScriptedMove
from turnstream.cli.dev.status import LoadStatus, Stop
from turnstream.cli.dev.tracebacks import explain
from turnstream.cli.simulate import given_options
from turnstream.contracts import entries as e
from turnstream.contracts.log import Header, Record, in_header
from turnstream.contracts.tables import TABLE_RULES, Settings
from turnstream.engine import evidence, options
from turnstream.engine.errors import BadInput
from turnstream.engine.game import Game
from turnstream.engine.kinds import kind_of
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.shapes import read_move
from turnstream.engine.table import Stamp, Table, table_entry
from turnstream.runtime.clock import now_ms
from turnstream.writer.watchdog import FAULT, WATCHDOG

_HOT_SEAT = Settings(public=False, undo=True, hot_seat=True, rated=False)


class BadFlag(BadInput):
    """The command line asks for seats or options that the game does not have."""


class Rerun:
    """After `run`, `table` and `records` are ready to be stored."""

    def __init__(
        self, rules: AnyRuleset, context: Context, script: MoveScript, table_id: str
    ) -> None:
        self._context, self._script = context, script
        seats, resolved = _seats_and_options(rules, context.flags, script)
        plain, cards = options.split_options(rules, resolved)
        earlier = script.opening and script.opening.header
        header = Header(
            table_id=table_id,
            ruleset=rules.id,
            ruleset_version=rules.version,
            seats=seats,
            options=plain,
            cards=cards,
            custom_cards=options.has_custom_cards(rules, resolved),
            settings=earlier.settings if earlier else _HOT_SEAT,
            origin=earlier.origin if earlier else None,
            creator=earlier.creator if earlier else context.author,
            created_at=now_ms(),
            commitment=evidence.commitment(script.secret),
            public_key=context.public_key,
            table_rules=TABLE_RULES,
            kept_for=earlier.kept_for if earlier else (),
            kind=in_header(kind_of(rules, seats, resolved)),
        )
        self.table = Table(header, script.secret)
        self.records: list[Record] = []
        self._game = Game(rules, self.table, resolved)

    def run(self) -> LoadStatus:
        """Deals, and plays as many steps as it can. An error in the deal is raised."""
        for actor, entry in self._opening():
            self.records.append(self.table.write(self._stamp(actor), entry))
        with WATCHDOG:
            self.records.append(self._game.deal(self._stamp(e.HOST)))
        table_id, steps = self.table.header.table_id, self._script.steps
        for count, step in enumerate(steps):
            try:
                with WATCHDOG:
                    stop = self._play(step)
            except FAULT as error:
                stop = Stop(*step, "raised", explain(error, self._context.folder))
            if stop:
                return LoadStatus(table_id, count, len(steps) - count, stop)
        return LoadStatus(table_id, len(steps))

    def _opening(self) -> list[tuple[str, e.TableEntry]]:
        if log := self._script.opening:
            return [(record.actor, table_entry(record.facts[0])) for record in log.records]
        author = self._context.author
        seating = [e.SeatTaken(seat, author) for seat in range(self.table.header.seats)]
        entries: list[e.TableEntry] = [e.TableOpened(), *seating, e.TableStarted(None, False)]
        return [(author, entry) for entry in entries]

    def _stamp(self, actor: str) -> Stamp:
        return Stamp(actor, f"replayed-{len(self.records)}", self.table.header.created_at)

    def _play(self, step: ScriptedMove) -> Stop | None:
        game, seat = self._game, step.seat
        if self.table.wait_of(seat) is None:
            return Stop(*step, "over" if self.table.sealed else "turn")
        try:
            move = read_move(game.rules, step.move)
        except msgspec.ValidationError as error:
            return Stop(*step, "malformed", str(error))
        if not _is_offered(game, seat, move):
            trial = game.rules.decide(game.state, seat, move, QuickRng(0))
            return _refused(step, trial) if isinstance(trial, Refusal) else Stop(*step, "unlisted")
        outcome = game.move(self._stamp(self.table.players[seat].player_id or e.BOT), seat, move)
        if isinstance(outcome, Refusal):
            return _refused(step, outcome)
        self.records.append(outcome)
        return None


def _refused(step: ScriptedMove, refusal: Refusal) -> Stop:
    return Stop(*step, "refused", refusal.reason, refusal.rule)


def _is_offered(game: Game, seat: int, move: msgspec.Struct) -> bool:
    legal = game.rules.legal(game.state, seat)
    if move in legal or game.rules.blanks(game.state, seat):
        return True
    return evidence.canonical(move) in map(evidence.canonical, legal)


def _seats_and_options(rules: AnyRuleset, flags: Flags, script: MoveScript) -> tuple[int, Any]:
    if script.opening:
        header = script.opening.header
        cards = {"cards": header.cards} if header.custom_cards else {}
        try:
            options.check_seats(rules, header.seats)
            return header.seats, options.resolve_options(rules, header.options | cards)
        except BadInput as error:
            raise BadInput(f"your table no longer fits the game, so deal anew: {error}") from None
    options.resolve_options(rules, {})  # If this fails, the game is at fault and the flags are not.
    seats = rules.min_seats if flags.seats is None else flags.seats
    try:
        options.check_seats(rules, seats, "--seats")
        return seats, options.resolve_options(rules, given_options(rules, flags.options))
    except BadInput as error:
        raise BadFlag(str(error)) from None
