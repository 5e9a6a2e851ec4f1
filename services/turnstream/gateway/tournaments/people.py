"""What a tournament holds of people: the name that its organiser gave it, and who has entered.

The name is a field of the organiser's own record, and so is erased and backed up with them.
"""

from collections.abc import Sequence

from msgspec.structs import asdict

from turnstream.contracts.commands import ForgetEntrant
from turnstream.contracts.envelopes import Batch, Request
from turnstream.contracts.services import TOURNAMENTS
from turnstream.contracts.tournaments import TournamentInfo, TournamentSummary
from turnstream.eventlog import tournaments as stored
from turnstream.players.records import BANNED, Players
from turnstream.store import keys, messaging
from turnstream.store.connection import Connection


def _field(tournament_id: str) -> str:
    return f"tournament:{tournament_id}"


async def set_name(redis: Connection, organiser: str, tournament_id: str, name: str) -> None:
    await Players(redis).update(organiser, **{_field(tournament_id): name})


async def with_names(redis: Connection, infos: Sequence[TournamentInfo]) -> list[TournamentSummary]:
    pipeline = redis.pipeline()
    for info in infos:
        pipeline.hmget(keys.player(info.organiser), _field(info.tournament_id), "name", BANNED)
    return [
        TournamentSummary(
            **asdict(info),
            name=name.decode() if name and not banned else None,
            organiser_name=organiser.decode() if organiser else None,
        )
        for info, (name, organiser, banned) in zip(infos, await pipeline.execute(), strict=True)
    ]


async def of_player(redis: Connection, player_id: str) -> list[TournamentSummary]:
    """The tournaments that a player has organised or entered, for the download of their data."""
    return await with_names(redis, await stored.of_player(redis, player_id))


async def erase(redis: Connection, player_id: str) -> None:
    """Takes a player out of their tournaments. If the service is down, the commands wait for it."""
    for info in await stored.of_player(redis, player_id):
        key = f"erase-{player_id}"
        request = Request(0, info.tournament_id, None, key, key, ForgetEntrant(player_id))
        partition = keys.partition_of(info.tournament_id)
        await messaging.send(redis, partition, TOURNAMENTS, Batch(None, [request]))
