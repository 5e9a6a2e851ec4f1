"""Keeping players' inboxes. Turns and clock warnings are added only when an inbox is read."""

from collections.abc import Sequence

from turnstream.contracts.tables import TableInfo
from turnstream.notifications.news import news
from turnstream.players.records import Players
from turnstream.readmodels import inboxes
from turnstream.readmodels.generations import Generation, Row
from turnstream.readmodels.inboxes import INBOXES
from turnstream.readmodels.projection import Projection
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection

_KEPT = 2 * inboxes.SHOWN  # A notice can be taken back, and then an older one shows again.


def trim(generation: Generation, commit: Commit, player_id: str) -> None:
    commit.add("ZREMRANGEBYRANK", generation.key(player_id), 0, -_KEPT - 1)


async def drop(redis: Connection, player_id: str) -> None:
    await redis.client.delete((await Generation.current(redis, INBOXES)).key(player_id))


class Inboxes(Projection):
    name = INBOXES

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        found = {info.table_id: await news(self.logs, info) for info in infos}
        addressees = (one.player_id for some in found.values() for one in some)
        not_erased = await Players(self.redis).names(addressees)
        for player_id in filter(None, not_erased):
            trim(generation, commit, player_id)
        return {
            table_id: [inboxes.row(*one) for one in some if one.player_id in not_erased]
            for table_id, some in found.items()
        }

    async def erase(self, player_id: str) -> None:
        await drop(self.redis, player_id)
