"""`players`: invitations, lost links and erasure."""

import sys
from typing import Annotated, TypeAlias

import msgspec
from cyclopts import App, Parameter

from turnstream.cli.operate.target import Flag, System, Where, operate
from turnstream.engine.errors import BadInput
from turnstream.gateway import accounts
from turnstream.players.records import Players, is_player_id
from turnstream.runtime import address

app = App(name="players", help="List, invite or erase players, or reissue a lost link.")

PublicUrl: TypeAlias = Annotated[
    str | None,
    Parameter(
        env_var="TURNSTREAM_PUBLIC_URL",
        help="The address at which players reach you. By default, the running server's.",
    ),
]
_LOCAL_URL = "http://127.0.0.1:8000"


async def _site(system: System, given: str | None) -> str:
    """The beginning of a link, with no slash at its end."""
    url = given or await address.of_running_system(system.redis)
    if url is None:
        guess = "no running gateway has told its address, so the link assumes the default"
        print(f"turnstream: {guess}; name another with --public-url", file=sys.stderr)
    return (url or _LOCAL_URL).rstrip("/")


async def _require_player(system: System, player: str) -> None:
    if not (is_player_id(player) and await Players(system.redis).names([player])):
        raise BadInput(f"there is no player with the id {player[:40]!r}; see `players list`")


@app.command(name="list")
def list_players(name: str = "", /, *, json: Flag = False, target: Where = None) -> None:
    """Show the ids of all players, or of those whose name holds a text."""

    async def job(system: System) -> dict[str | None, str]:
        players = Players(system.redis)
        return await players.names([player_id async for player_id in players.ids()])

    names = sorted(operate(target, job).items(), key=lambda pair: pair[1].casefold())
    items = [{"player_id": k, "name": v} for k, v in names if name.casefold() in v.casefold()]
    if json:
        print(msgspec.json.encode({"items": items}).decode())
    else:
        for item in items:
            print(item["player_id"], item["name"])


@app.command
def invite(
    *, uses: int = 1, days: float = 14, public_url: PublicUrl = None, target: Where = None
) -> None:
    """Print a link with which people can sign up at a host that runs with --invite-only.

    Parameters
    ----------
    uses
        How many people it lets in.
    days
        How long it lasts.
    """
    if not (1 <= uses <= 100_000 and 0 < days <= 3650):
        raise BadInput("--uses must be 1 to 100000, and --days above 0 and at most 3650")
    seconds = max(1, round(days * 86400))

    async def job(system: System) -> None:
        site = await _site(system, public_url)
        print(f"{site}/#invite={await Players(system.redis).invite(uses, seconds)}")

    operate(target, job)


@app.command
def reissue(player: str, /, *, public_url: PublicUrl = None, target: Where = None) -> None:
    """Print a new private link for a player. Their old one stops working."""

    async def job(system: System) -> None:
        await _require_player(system, player)
        site = await _site(system, public_url)
        if credentials := await accounts.reissue(system.redis, player):
            print(f"{site}/#token={credentials.token}")

    operate(target, job)


@app.command
def erase(player: str, /, *, target: Where = None) -> None:
    """Erase a player's name, addresses and chat, and resign their games. Logs stay whole."""

    async def job(system: System) -> None:
        await _require_player(system, player)
        async with system.dispatcher() as dispatcher:
            await accounts.erase(system.redis, dispatcher, player)
        print(f"{player} is erased.")

    operate(target, job)
