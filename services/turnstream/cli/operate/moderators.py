"""`moderators`: naming the players who keep order in the browser."""

import msgspec
from cyclopts import App

from turnstream.cli.operate.target import Flag, System, Where, operate
from turnstream.contracts.moderation import PlayerStatus
from turnstream.engine.errors import BadInput, printable
from turnstream.gateway.moderation import record, statuses

app = App(name="moderators", help="Name, list or remove the host's moderators.")


async def _require_player(system: System, player: str) -> PlayerStatus:
    for status in await statuses.of_players(system.redis, [player]):
        return status
    raise BadInput(f"there is no player with the id {player[:40]!r}; see `players list`")


@app.command
def add(player: str, /, *, target: Where = None) -> None:
    """Make a player a moderator, by their id. That lifts any mute, ban or lock on their name."""

    async def job(system: System) -> None:
        status = await _require_player(system, player)
        if not status.moderator:
            await record.add(system.redis, "appointed", None, player_id=player)
        await statuses.appoint(system.redis, player)
        print(f"{player} {printable(status.name)} is a moderator.")

    operate(target, job)


@app.command
def remove(player: str, /, *, target: Where = None) -> None:
    """Make a moderator an ordinary player again."""

    async def job(system: System) -> None:
        status = await _require_player(system, player)
        if status.moderator:
            await record.add(system.redis, "dismissed", None, player_id=player)
            await statuses.dismiss(system.redis, player)
        print(f"{player} {printable(status.name)} is not a moderator.")

    operate(target, job)


@app.command(name="list")
def list_moderators(*, json: Flag = False, target: Where = None) -> None:
    """Show the moderators' ids and names."""

    async def job(system: System) -> list[PlayerStatus]:
        return await statuses.of_players(system.redis, await statuses.moderators(system.redis))

    found = sorted(operate(target, job), key=lambda one: one.name.casefold())
    if json:
        items = [{"player_id": one.player_id, "name": one.name} for one in found]
        print(msgspec.json.encode({"items": items}).decode())
    else:
        for one in found:
            print(one.player_id, printable(one.name))
