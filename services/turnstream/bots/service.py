"""The bots service. It knows no game: a ruleset's own processes do the searching."""

import asyncio
import random

import msgspec
import structlog

from turnstream.bots import pending_turns
from turnstream.contracts.commands import BotMove, Think
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.services import BOTS
from turnstream.contracts.tables import BotLevel, BotTurn
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.runtime.messages import readable
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import task_group
from turnstream.store import keys, leases
from turnstream.store.leases import Lease

log = structlog.get_logger()

_THINK_TIMEOUT_SECONDS = 120
_WORTH_A_RANDOM_MOVE = ("rules_failed", "table_stopped", "illegal_move")
_RETRY_SECONDS = (0.2, 0.5, 1, 2)
_OVERLOADED_RETRY_SECONDS = (1, 2, 5, 10, 30)
"""A player may have thousands of turns that the game's worker has no room for yet."""


class _Choice(msgspec.Struct):
    version: int
    move: msgspec.Raw


def _decode_turns(message: bytes, _partition: int) -> list[BotTurn]:
    return msgspec.msgpack.decode(message, type=list[BotTurn])


def _pause_after(problem: Problem, tries: int) -> float:
    pauses = _OVERLOADED_RETRY_SECONDS if problem.code == "overloaded" else _RETRY_SECONDS
    # The pause is partly random, so that turns which were refused together come back apart.
    return pauses[min(tries, len(pauses) - 1)] * random.uniform(0.5, 1)


class BotWorker:
    """Plays the bots' turns of one partition.

    A turn is stored as pending in the commit that moves the stream position past it, and is removed
    once it is played. So a worker that takes over finds every unplayed turn.
    """

    def __init__(self, service: Service, dispatcher: Dispatcher, lease: Lease) -> None:
        self._service = service
        self._dispatcher = dispatcher
        self._lease = lease
        self._playing: set[str] = set()
        self._called_again: set[str] = set()

    async def run(self) -> None:
        redis, partition = self._service.redis, self._lease.partition
        async with task_group() as self._group:
            self._begin(await pending_turns.pending(redis, partition))
            position = await leases.position(redis, partition, BOTS)
            stream = keys.commands(partition, BOTS)
            await self._service.streams.consume(stream, position, self._handle)

    async def _handle(self, messages: list[bytes], position: str) -> None:
        partition, commit = self._lease.partition, self._lease.commit()
        turns = readable(messages, _decode_turns, self._lease, commit)
        pending_turns.add(commit, partition, turns)
        self._lease.commit_up_to(position, commit)
        await commit.run(self._service.redis)
        self._begin(turns)

    def _begin(self, turns: list[BotTurn]) -> None:
        for turn in turns:
            name = pending_turns.name_of(turn)
            if name in self._playing:
                self._called_again.add(name)
            else:
                self._playing.add(name)
                self._group.create_task(self._play_and_remove(turn, name))

    async def _play_and_remove(self, turn: BotTurn, name: str) -> None:
        # If the same turn is announced again while it is being played or given up, it is tried once
        # more. That happens when its player comes back and then leaves again.
        while True:
            self._called_again.discard(name)
            await self._play(turn)
            commit = self._lease.commit()
            pending_turns.remove(commit, self._lease.partition, turn)
            await commit.run(self._service.redis)
            if name not in self._called_again:
                break
        self._playing.remove(name)

    async def _play(self, turn: BotTurn) -> None:
        if turn.player_may_return:
            # Otherwise, at a table of bots, the game could be over before its player looks up.
            await asyncio.sleep(self._service.settings.stand_in_delay)
        level, tries = turn.level, 0
        while True:
            try:
                await self._move(turn, level)
                return
            except Rejected as refusal:
                problem = refusal.problem
            if problem.status == 503:
                await asyncio.sleep(_pause_after(problem, tries))
                tries += 1
            elif problem.code in _WORTH_A_RANDOM_MOVE and level != "random":
                level = "random"  # Perhaps only the search is broken, so try a random move.
            else:
                log.debug(
                    "a bot's turn is void",
                    code=problem.code,
                    table_id=turn.table_id,
                    correlation_id=turn.correlation_id,
                )
                return

    async def _move(self, turn: BotTurn, level: BotLevel) -> None:
        ask, correlation_id = self._dispatcher.ask, turn.correlation_id or None
        thought = await ask(
            turn.table_id,
            Think(turn.seat, level, turn.version),
            correlation_id=correlation_id,
            timeout=_THINK_TIMEOUT_SECONDS,
        )
        assert isinstance(thought, bytes)
        choice = msgspec.json.decode(thought, type=_Choice)
        move = BotMove(turn.seat, bytes(choice.move), choice.version)
        await ask(turn.table_id, move, correlation_id=correlation_id)


async def main(service: Service) -> None:
    async with Dispatcher(service.redis, service.process).running() as dispatcher:
        await share_partitions(service, BOTS, lambda one: BotWorker(service, dispatcher, one).run())
