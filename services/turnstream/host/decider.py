"""A ruleset as the writer of its tables."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache
from typing import Any

import msgspec

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.api import Suggestion
from turnstream.contracts.envelopes import Outcome, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Header, Log, Record, StandingOrders
from turnstream.contracts.payers import payer_of
from turnstream.contracts.tables import TABLE_RULES, BotLevel
from turnstream.contracts.views import View, VisibleEvent
from turnstream.engine import history, options
from turnstream.engine.game import Game
from turnstream.engine.programs.adapter import Program
from turnstream.engine.ruleset import AnyRuleset, defines
from turnstream.engine.table import Table
from turnstream.eventlog.logs import Logs
from turnstream.host import fingerprint, jobs, play
from turnstream.host.planning import Planner
from turnstream.host.pool import Pool, Processes, at_hand
from turnstream.host.shares import JobClaim, Need, QuickMovePace
from turnstream.host.upgrade import first_difference
from turnstream.writer.live import LiveTable
from turnstream.writer.queries import seat_to_show
from turnstream.writer.watchdog import FAULT, WATCHDOG, TookTooLong
from turnstream.writer.work import STOPPED, Call, Decider, Work

_WAYS_OUT = (c.Resign, c.ClaimWin, c.Leave)
"""A stopped table still takes these, so that its players can end it without an operator."""


async def _ready(answer: bytes, delay: float) -> bytes:
    if delay:
        await asyncio.sleep(delay)
    return answer


def _claim(request: Request, need: Need = Need.ANSWER) -> JobClaim:
    return JobClaim(payer_of(request), need, request.table_id)


def _people_at(table: Table) -> list[str]:
    return [who.player_id for who in table.players if who.player_id and who.in_person]


class RulesetDecider(Decider):
    any_table = (c.Upgrade, c.Refresh)

    def __init__(self, rules: AnyRuleset, logs: Logs, bot_processes: int | Processes) -> None:
        self.name = f"{rules.id}@{rules.version}"
        self._rules = rules
        self._logs = logs
        self._pool = Pool(self.name, bot_processes)
        self._pace = QuickMovePace()
        self._planner = Planner(rules)
        self._shared_options = lru_cache(maxsize=256)(self._read_options)
        self._source = fingerprint.source_digest(rules)
        self._fingerprint = lru_cache(maxsize=256)(self._take_fingerprint)

    def close(self) -> None:
        self._pool.close()

    def _read_options(self, encoded: bytes) -> tuple[Any, Any, Any]:
        plain, cards = msgspec.msgpack.decode(encoded)
        return plain, cards, options.join_options(self._rules, plain, cards)

    def _take_fingerprint(self, seats: int, encoded: bytes) -> e.Fingerprint:
        *_, resolved = self._shared_options(encoded)
        return e.Fingerprint(self._source, fingerprint.play_digest(self._rules, seats, resolved))

    def open(self, log: Log) -> LiveTable:
        header = log.header
        # A card set is larger than the rest of a table, so tables that use one share it.
        encoded = msgspec.msgpack.encode((header.options, header.cards))
        plain, cards, resolved = self._shared_options(encoded)
        sharing = Header.from_stored({**header.as_stored(), "options": plain, "cards": cards})
        table = Table(sharing, log.secret)
        game = Game(self._rules, table, resolved)
        game.table_rules = TABLE_RULES
        orders = log.orders or StandingOrders(0, ())
        for record in log.records:
            with WATCHDOG:
                game.apply(record)
            if log.orders and record.version <= orders.version:
                game.orders = orders.orders
        live = LiveTable(table, game)
        live.order_keys = orders.keys
        if table.status == "playing":
            live.fingerprint = self._fingerprint(header.seats, encoded)
        if table.owner != self.name:
            live.log = log
        elif live.fingerprint and table.dealt:
            live.change = fingerprint.change_since(self._rules, live.fingerprint, log)
        return live

    def decide(self, live: LiveTable | None, call: Call, work: Work) -> Outcome | None:
        if live is None:
            raise Rejected(400, "wrong_service", "tables are made by sessions")
        command = call.request.command
        if type(command) is not c.MakeMove:
            if isinstance(command, c.Refresh):
                return live.table.version  # The worker has read the log again.
            if isinstance(command, c.Upgrade):
                self._take_over(live, call, work)
            if isinstance(command, c.Upgrade | c.Restart) and not live.change:
                self._restart(live, call.request, work)
        if live.change:
            self._refuse(live, command)
        is_held_up = live.stopped and not isinstance(command, _WAYS_OUT)
        if live.game is None or (is_held_up and not live.table.sealed):
            return STOPPED
        try:
            return play.play(live, live.game, call, work)
        except FAULT as error:
            if isinstance(self._rules, Program) and not isinstance(error, Rejected):
                self._rules.forget()  # It may have seen draws that the table's next move will get.
            raise

    def _refuse(self, live: LiveTable, command: c.Command) -> None:
        said = (
            f"the rules of {self.name} have changed since this game began, with no new version"
            f" number ({live.change})"
        )
        if not live.stopped:
            raise fingerprint.RulesChanged(said)  # This stops the table, and tells the operator.
        if isinstance(command, c.Upgrade | c.Restart):
            raise Rejected(409, "replay_differs", said)
        raise Rejected.of(STOPPED)

    def _take_over(self, live: LiveTable, call: Call, work: Work) -> None:
        table, version = live.table, self._rules.version
        if table.owner == self.name:
            return
        if table.header.ruleset != self._rules.id or table.status != "playing":
            raise Rejected(409, "not_playing", f"this is no running game of {self._rules.id}")
        if live.game is None or live.log is None:
            raise Rejected(409, "replay_differs", f"{self.name} cannot read this table's log")
        if (differs := first_difference(self._rules, live.log)) is not None:
            raise Rejected(409, "replay_differs", f"{self.name} differs at version {differs}")
        work.forward(table.owner, call, c.Refresh())
        work.referee(live, call.request).excuse_outages()
        work.write(live, call.request, e.RulesetUpgraded(version, live.fingerprint))
        live.log = None

    def _restart(self, live: LiveTable, request: Request, work: Work) -> None:
        table = live.table
        if live.game and live.stopped:
            work.referee(live, request).excuse_outages()  # Nobody pays for the stop.
            live.stopped = False
            work.appends.faults[request.table_id] = None
            work.appends.recalled.append(table)

    def view(self, live: LiveTable, seat: int | None, face_up: bool = False) -> View:
        if live.game is None:
            raise Rejected.of(STOPPED)
        return live.game.view(seat, face_up)

    def events(self, record: Record, seat: int | None, ended: bool) -> list[VisibleEvent]:
        return history.visible_events(self._rules, record, seat, ended)

    def events_by_seat(
        self, records: list[Record], seats: Iterable[int | None]
    ) -> dict[int | None, list[VisibleEvent]]:
        return history.events_by_seat(self._rules, records, seats)

    def consult(self, live: LiveTable | None, request: Request) -> Awaitable[bytes]:
        match request.command:
            case c.PlanTable(seats, given):
                return self._planner.plan(seats, given, payer_of(request))
            case c.InspectLog() as wish:
                return self._pool.run_for(_claim(request, Need.STUDY), jobs.inspect, at_hand(wish))
        if live is None or live.game is None:
            raise Rejected.of(STOPPED)
        table = live.table
        match request.command:
            case c.Think(seat, level, asked_at):
                if live.stopped:
                    raise Rejected.of(STOPPED)
                wait = table.wait_of(seat)
                if not (wait and wait.version == asked_at and table.bot_for(wait)):
                    raise Rejected(409, "stale", "that turn is no longer a bot's to play")
                return self._think(live.game, seat, level, self._claim_for_bot(live))
            case c.GetHint():
                seat = play.own_seat(table, request)
                if table.rated:
                    raise Rejected(403, "rated", "there are no hints in a rated game")
                if table.header.tournament:
                    raise Rejected(403, "rated", "there are no hints at a tournament's table")
                if table.header.settings.best_scores:
                    raise Rejected(403, "rated", "there are no hints in a game for the best scores")
                return self._think(live.game, seat, "strong", _claim(request))
            case c.GetView(at, chosen, face_up):
                eyes = seat_to_show(table, request.player_id, chosen, face_up)
                return self._on_log(table, _claim(request), jobs.view_at, at, eyes, face_up)
            case c.GetReplay(chosen, face_up):
                eyes = seat_to_show(table, request.player_id, chosen, face_up)
                return self._on_log(table, _claim(request), jobs.replay, eyes, face_up)
            case c.GetReview() | c.PlanPlayOn() if not table.sealed:
                raise Rejected(403, "game_not_over", "that has to wait until the game is over")
            case c.GetReview() if table.status == "finished":
                return self._on_log(table, _claim(request, Need.STUDY), jobs.review)
            case c.GetReview():
                raise Rejected(409, "not_finished", "only a finished game has a review")
            case c.PlanPlayOn(version, chosen):
                eyes = seat_to_show(table, None, chosen, False)
                return self._on_log(table, _claim(request), jobs.plan_play_on, version, eyes)
        raise Rejected(400, "wrong_service", "a ruleset does not answer that")

    def _claim_for_bot(self, live: LiveTable) -> JobClaim:
        header = live.table.header
        if people := _people_at(live.table):
            return JobClaim(self._pool.processes.least_busy(people), Need.MOVE, header.table_id)
        if live.watched:
            return JobClaim(header.creator, Need.MOVE, header.table_id)
        # These have a share of their own, so that they finish however busy their maker is.
        return JobClaim(f"left by {header.creator}", Need.UNATTENDED, header.table_id)

    def _think(self, game: Game, seat: int, level: BotLevel, claim: JobClaim) -> Awaitable[bytes]:
        table, rules = game.table, self._rules
        if table.wait_of(seat) is None:
            raise Rejected(409, "out_of_turn", "that seat is not to move")
        legal = rules.legal(game.state, seat)
        if (len(legal) == 1 or level == "random") and not rules.blanks(game.state, seat):
            answer = msgspec.json.encode(Suggestion(table.version, secrets.choice(legal)))
            return _ready(answer, 0 if _people_at(table) else self._pace.delay(claim.payer))
        view, seed = rules.view(game.state, seat), secrets.token_bytes(16)
        version = table.version
        task = (table.header.seats, game.options, view, seat, level, seed, version)

        async def arguments() -> tuple[Any, ...]:
            return *task, await self._seen(claim.table_id, seat, version), claim.table_id

        # A request that is repeated after a time-out keeps the place of the first.
        same_as = (claim.table_id, table.hash, seat, level)
        return self._pool.run_for(claim, jobs.think, arguments, same_as)

    async def _seen(self, table_id: str, seat: int, version: int) -> list[Any]:
        if not defines(self._rules, "recall"):
            return []
        log = await self._log_up_to(table_id, version)
        try:
            with WATCHDOG:
                return history.seen_by(self._rules, log.records, seat)
        except TookTooLong as error:
            raise RuntimeError("the rules failed to show a seat its past") from error

    def _on_log(
        self, table: Table, claim: JobClaim, job: Callable[..., bytes], *args: Any
    ) -> Awaitable[bytes]:
        """Such a job always comes out the same, so all who ask for it share one run."""
        version, same_as = table.version, (claim.table_id, table.hash, args)

        async def arguments() -> tuple[Any, ...]:
            return await self._log_up_to(claim.table_id, version), *args

        return self._pool.run_for(claim, job, arguments, same_as, keep=True)

    async def _log_up_to(self, table_id: str, version: int) -> Log:
        """The reader may have lost their seat since they asked, so later records are left out."""
        log = await self._logs.read(table_id)
        assert log
        records = [record for record in log.records if record.version <= version]
        return msgspec.structs.replace(log, records=records)
