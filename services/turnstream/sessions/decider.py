"""The commands of a table that has not started, and the end of any table."""

import secrets
from collections.abc import Awaitable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.envelopes import Outcome, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Header, Log, Record
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.views import View, VisibleEvent
from turnstream.engine import evidence, history
from turnstream.engine.table import Table
from turnstream.writer import seats
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Decider, Work


def _not_started(table: Table) -> Rejected:
    seats.require_unfinished(table)
    return Rejected(409, "not_started", "the game has not started")


class SessionsDecider(Decider):
    name = SESSIONS
    any_table = (c.CreateTable, c.Abandon, c.SealLog)

    def __init__(self, key: Ed25519PrivateKey) -> None:
        self._key = key
        self.public_key = evidence.public_key_of(key)

    def open(self, log: Log) -> LiveTable:
        return LiveTable(Table.from_log(log))

    def decide(self, live: LiveTable | None, call: Call, work: Work) -> Outcome | None:
        request = call.request
        if live is None:
            return self._create(request, work)
        table = live.table
        match request.command:
            case c.CreateTable():
                return table.version  # A repeat: its id followed from its idempotency key.
            case c.Join(nonce):
                return seats.join(live, request, work, nonce)
            case c.AddBot(level):
                return seats.add_bot(live, request, work, level)
            case c.Leave():
                seats.require_unfinished(table)
                if not (own := table.seats_of(request.player_id)):
                    raise Rejected(403, "not_seated", "you do not sit at this table")
                return work.write(live, request, e.SeatLeft(own[-1], removed=False))
            case c.RemovePlayer(seat):
                seats.require_creator(table, request)
                seats.require_unfinished(table)
                seats.require_taken(table, seat)
                return work.write(live, request, e.SeatLeft(seat, removed=True))
            case c.Start(nonce):
                self._start(live, call, work, nonce)
                return None
            case c.Cancel():
                seats.require_creator(table, request)
                return self._abandon(live, call, work, "cancelled")
            case c.Abandon(reason, expected):
                if expected not in (None, table.version):
                    raise Rejected(409, "stale", f"the table is at version {table.version}")
                return self._abandon(live, call, work, reason)
            case c.SealLog():
                return self._seal(live, work)
            case c.MakeMove() if not table.seats_of(request.player_id):
                raise Rejected(403, "not_seated", "you do not sit at this table")
        raise _not_started(table)

    def _create(self, request: Request, work: Work) -> int:
        wish, creator = request.command, request.player_id
        assert isinstance(wish, c.CreateTable)
        if creator is None:
            raise Rejected(401, "unauthorized", "a table needs a creator")
        plan, secret = wish.plan, secrets.token_bytes(32)
        header = Header(
            table_id=request.table_id,
            ruleset=plan.ruleset,
            ruleset_version=plan.ruleset_version,
            seats=plan.seats,
            options=plan.options,
            cards=plan.cards,
            custom_cards=plan.custom_cards,
            settings=wish.settings,
            origin=plan.origin,
            creator=creator,
            created_at=work.at,
            commitment=evidence.commitment(secret),
            public_key=self.public_key,
        )
        live = work.created[request.table_id] = LiveTable(Table(header, secret))
        work.write(live, request, e.TableOpened())
        if wish.sit:
            seat = (plan.origin and plan.origin.seat) or 0
            work.write(live, request, e.SeatTaken(seat, creator, nonce=wish.nonce))
        free = [seat for seat, who in enumerate(live.table.players) if who.empty]
        for seat, level in zip(reversed(free), reversed(wish.bots), strict=False):
            work.write(live, request, e.SeatTaken(seat, bot=level))
        return live.table.version

    def _start(self, live: LiveTable, call: Call, work: Work, nonce: str | None) -> None:
        table = live.table
        seats.require_creator(table, call.request)
        seats.require_unfinished(table)
        if empty := sum(who.empty for who in table.players):
            raise Rejected(409, "seats_open", f"{empty} of {table.header.seats} seats are empty")
        work.write(live, call.request, e.TableStarted(nonce, table.info().may_be_rated))
        work.forward(table.owner, call, c.Deal(), reply=True)

    def _abandon(self, live: LiveTable, call: Call, work: Work, reason: e.AbandonReason) -> int:
        table = live.table
        seats.require_unfinished(table)
        work.write(live, call.request, e.TableAbandoned(reason))
        work.appends.faults[table.header.table_id] = None
        if table.owner != SESSIONS:
            work.forward(table.owner, call, c.Refresh())
        return self._seal(live, work)

    def _seal(self, live: LiveTable, work: Work) -> int:
        table = live.table
        if not table.sealed:
            raise Rejected(403, "game_not_over", "the log stays closed until the game is over")
        if not live.has_seal:
            seal = evidence.make_seal(self._key, table.version, table.hash, table.secret)
            work.appends.seals[table.header.table_id] = seal
            live.has_seal = True
        return table.version

    def view(self, live: LiveTable, seat: int | None, face_up: bool = False) -> View:
        return View(live.table.version, live.table.status, seat, (), (), None, None)

    def events(self, record: Record, seat: int | None, ended: bool) -> list[VisibleEvent]:
        return history.all_events(record)

    def consult(self, live: LiveTable | None, request: Request) -> Awaitable[bytes]:
        raise Rejected(409, "not_started", "the game has not started")
