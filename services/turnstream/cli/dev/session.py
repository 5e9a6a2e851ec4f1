"""Which table the author is playing at, and what has been played there."""

import msgspec
from msgspec.structs import replace

from turnstream.cli.dev.game import PARTITION
from turnstream.cli.dev.script import MoveScript, ScriptedMove, adopted, played_on
from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Batch
from turnstream.contracts.log import Log
from turnstream.engine.table import Table
from turnstream.eventlog.dead_letters import dead_letters
from turnstream.eventlog.logs import Logs
from turnstream.players import notes
from turnstream.store import keys
from turnstream.store.connection import Connection


class Session:
    def __init__(self, author: str) -> None:
        self.script = MoveScript()
        self.earlier_tables: set[str] = set()
        """The tables that were played before the last reload."""
        self._author = author
        self._table_id = ""
        self._replayed: int | None = None
        """How many steps were replayed at the present table, or None if it never opened."""

    def new_table(self) -> str:
        self._table_id, self._replayed = keys.new_table_id(1), None
        return self._table_id

    def opened(self, replayed: int) -> None:
        self._replayed = replayed

    def deal_again(self, same_table: bool) -> None:
        self.script = MoveScript(
            opening=self.script.opening if same_table else None, notes=self.script.notes
        )

    async def catch_up(self, redis: Connection) -> None:
        """Adds the latest play to the script. The game's process must have ended.

        A table that the author has started since, such as a rematch, takes the present one's place.
        """
        logs = Logs(redis)
        self.earlier_tables.add(self._table_id)
        if self._replayed is not None and (log := await logs.read(self._table_id)):
            await self._follow(redis, self.script, log, self._replayed)
        async for page in logs.table_ids(PARTITION):
            for table_id in (one for one in page if one not in self.earlier_tables):
                if (log := await logs.read(table_id)) and (script := adopted(log)):
                    self.earlier_tables.add(table_id)
                    await self._follow(redis, script, log, replayed=0)

    async def _follow(self, redis: Connection, script: MoveScript, log: Log, replayed: int) -> None:
        script = played_on(script, log, replayed, await _failed_move(redis, log))
        written = await notes.read(redis, self._author, log.header.table_id, log.header.seats)
        self.script = replace(script, notes=written)


async def _failed_move(redis: Connection, log: Log) -> ScriptedMove | None:
    """A move on which the rules raised an error is in no log, but among the dead letters."""
    letters = [one async for _, one in dead_letters(redis) if one.table_id == log.header.table_id]
    for letter in letters:
        request = msgspec.msgpack.decode(letter.batch, type=Batch).requests[0]
        if isinstance(command := request.command, c.MakeMove | c.BotMove):
            own = Table.from_log(log).seat_of(request.player_id)
            seat = own if command.seat is None else command.seat
            return None if seat is None else ScriptedMove(seat, msgspec.json.decode(command.move))
    return None
