"""What stays in a player's inbox. Turns and clock warnings are added when it is read."""

from collections.abc import Sequence

from turnstream.contracts.tables import TableInfo
from turnstream.eventlog import inboxes
from turnstream.eventlog.commit import Commit
from turnstream.eventlog.derived import Generation, Row
from turnstream.eventlog.players import Players
from turnstream.eventlog.topics import INBOXES
from turnstream.runtime.notices import news
from turnstream.runtime.projection import Projection


class Inboxes(Projection):
    name = INBOXES

    def concerns(self, info: TableInfo) -> bool:
        return info.started_at is not None

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        seated = (who.player_id for info in infos for who in info.players)
        not_erased = await Players(self.redis).names(seated)
        for player_id in filter(None, not_erased):
            inboxes.trim(generation, commit, player_id)
        return {
            info.table_id: [
                inboxes.row(player_id, notice)
                for player_id, notice in await news(self.logs, info)
                if player_id in not_erased
            ]
            for info in infos
        }
