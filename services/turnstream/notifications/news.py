"""When a notice arises from a table's seats or status. Inboxes, mail and webhooks all use this.

The notices of whose turn it is are in `readmodels.turn_notices`, since the gateway needs them too.
"""

from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.logs import Logs
from turnstream.readmodels.inboxes import Addressed, notice_about


async def news(logs: Logs, info: TableInfo) -> list[Addressed]:
    """Every notice that is true of a table in this snapshot.

    A notice that a later snapshot no longer gives is taken back from the inbox, and is not sent.
    """
    found = []
    if info.started_at is not None:
        found += _to_players(info, "game_started", info.started_at)
        if info.ended_at is not None:
            found += _to_players(info, "game_over", info.ended_at)
    return found + await _timeouts(logs, info)


def _to_players(info: TableInfo, kind: str, at: int) -> list[Addressed]:
    """A notice that a table gives at most once, for everyone who sits at it."""
    players = dict.fromkeys(who.player_id for who in info.players)
    return [Addressed(one, notice_about(kind, info, 0, at)) for one in players if one]


async def _timeouts(logs: Logs, info: TableInfo) -> list[Addressed]:
    """A notice for each player who has run out of time and has not come back."""
    away = {
        seat: who.player_id
        for seat, who in enumerate(info.players)
        if who.player_id and who.bot and not who.resigned
    }
    try:
        log = await logs.read(info.table_id) if away else None
    except ArchiveUnavailable:
        return []  # The game is long over, so this must not hold up everyone's inbox.
    latest = {}
    for record in log.records if log else ():
        fact = record.facts[0]
        handed_over = fact.type == "SeatHandedToBot" and record.version <= info.version
        if handed_over and (player_id := away.get(fact.data["seat"])):
            latest[player_id] = notice_about("timed_out", info, record.version, record.at)
    return [Addressed(*pair) for pair in latest.items()]
