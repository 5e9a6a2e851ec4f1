"""Which lists a table is in."""

from collections.abc import Sequence

from turnstream.contracts.tables import TableInfo
from turnstream.readmodels import lobby
from turnstream.readmodels.generations import Generation, Row
from turnstream.readmodels.lobby import LOBBY
from turnstream.readmodels.projection import Projection
from turnstream.store.commit import Commit


def rows_of(info: TableInfo) -> list[Row]:
    rows = lobby.public_rows(info) if info.settings.public else []
    seated = {who.player_id for who in info.players if who.player_id}
    if info.status == "finished":
        replaced = {one.player_id for one in info.former_players if one.state != "waiting"}
        rows += [lobby.finished_row(info, one) for one in seated | replaced if one]
    elif info.status != "abandoned":
        rows += [lobby.unfinished_row(info, one) for one in seated | {info.manager} if one]
    return rows


class Lists(Projection):
    name = LOBBY

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        return {info.table_id: rows_of(info) for info in infos}

    async def erase(self, player_id: str) -> None:
        """The lists hold only the ids of players and tables, which the logs keep too."""
