"""`turnstream load`: plays random games on a server, and measures it."""

import gc
import itertools
import resource
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import msgspec
import uvloop

from turnstream.client import ApiError, Client
from turnstream.client.load import HostedTable, Http, Load, Measurement
from turnstream.engine.errors import BadInput

MAX_TABLES = 10_000
MAX_SECONDS = 3600
MAX_RATE = 100_000
_SPARE_FILES = 100
_GENERATOR_LIMIT = 0.9


def load(
    *,
    url: list[str],
    game: str = "dragon",
    players: int | None = None,
    tables: int = 100,
    seconds: float = 10,
    moves: int | None = None,
    rate: float | None = None,
    token: list[str] | None = None,
    json: bool = False,
) -> int:
    """Play random games on your own server, and report throughput and latency.

    The tables are link-only and unrated. They and their players stay on the server.

    Parameters
    ----------
    url
        The server. Repeat it to spread the tables over several gateways.
    game
        Any game that the server has.
    players
        Seats per table, each with its own socket. By default the fewest that the game allows.
    tables
        Tables in play at once. A game that ends is replaced.
    seconds
        How long to play.
    moves
        Stop sooner, once each table has made this many moves.
    rate
        Moves a second over all tables. By default, each move follows the last at once.
    token
        Play as existing players, as an invite-only server needs. Repeat it, at least once a seat.
    json
        Print the outcome as JSON.
    """
    _check_range("tables", tables, 1, MAX_TABLES)
    _check_range("seconds", seconds, 0.1, MAX_SECONDS)
    _check_range("moves", moves, 1, 10**6)
    _check_range("rate", rate, 0.1, MAX_RATE)
    seats, *_ = [_seats(one, game, players) for one in url]
    tokens = list(dict.fromkeys(token or ()))
    if 0 < len(tokens) < seats:
        raise BadInput(f"{seats} seats need {seats} different --token values, got {len(tokens)}")
    _allow_sockets(tables * seats)

    async def play() -> Measurement:
        urls, known = itertools.cycle(url), itertools.cycle(tokens)
        async with Http() as http:
            with Load() as generator:
                for _ in range(tables):
                    sitting = list(itertools.islice(known, seats))
                    table = HostedTable(generator, http, next(urls), game, seats, sitting)
                    generator.tables.append(table)
                await generator.deal()
                # Without this, the garbage collector's pauses would count as the server's latency.
                gc.freeze()
                return await generator.run(seconds, moves, rate)

    if sys.stderr.isatty():
        print(f"Starting {tables:,} tables of {game}", file=sys.stderr)
    try:
        outcome = uvloop.run(play())
    except (ApiError, httpx.TransportError, OSError) as error:
        hint = "; pass --token" if getattr(error, "code", "") == "invite_required" else ""
        raise BadInput(f"cannot start the tables: {str(error) or repr(error)}{hint}") from None
    if json:
        described = {"game": game, "players": seats, "tables": tables}
        print(msgspec.json.encode(described | msgspec.structs.asdict(outcome)).decode())
    else:
        _tell(outcome, game, tables)
    return 1 if outcome.failures or not outcome.moves else 0


def _check_range(name: str, value: float | None, least: float, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise BadInput(f"--{name} must be {least} to {most:,}, got {value}")


def _seats(url: str, game: str, players: int | None) -> int:
    """Checks that the server has the game, and returns the number of seats per table."""
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise BadInput(f"--url must begin with http:// or https://, got {url}")
        with Client(url, patience=0) as client:
            games = {one["id"]: one for one in client.rulesets() if one["available"]}
    except (ApiError, httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError) as error:
        raise BadInput(f"no Turnstream answers at {url}: {error}") from None
    if game not in games:
        raise BadInput(f"{url} has no game {game!r}; it has: {', '.join(games) or 'none'}")
    _check_range("players", players, games[game]["min_seats"], games[game]["max_seats"])
    return players or int(games[game]["min_seats"])


def _allow_sockets(count: int) -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (count + _SPARE_FILES, hard))
        return
    raise BadInput(f"{count:,} sockets are too many for the limit of {hard:,} open files")


def _tell(outcome: Measurement, game: str, tables: int) -> None:
    print(
        f"{outcome.moves:,} moves at {tables:,} tables of {game} in {outcome.seconds:.1f} s:"
        f" {outcome.moves_per_second:,.0f} a second. Games finished: {outcome.games_finished:,}."
    )
    if outcome.moves:
        print(f"Seen by the opponents after {outcome.p50_ms:.1f} ms (p50),", end=" ")
        print(f"{outcome.p99_ms:.1f} ms (p99).")
    for code, count in outcome.retries.items():
        print(f"Sent again after {code}: {count:,}.")
    for cause, count in outcome.failures.items():
        print(f"Tables that dropped out with {cause}: {count:,}.")
    if outcome.generator_cpu > _GENERATOR_LIMIT:
        print("This process was the limit: run several to load the server fully.")
