"""Loads that must hurt nobody else: a crowd at one table, and one heavy user.

Each is bounded in size and in time, and takes the URL of a gateway that the caller has started.
"""

import asyncio
import json
import threading
import time
from collections import Counter
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

import httpx
import msgspec

from tests.support.playing import play, started_table
from turnstream.client import ApiError
from turnstream.client.load import Http, Link

PATIENCE_SECONDS = 60
_PAGES_AT_ONCE = 200


def popular_table(players, moves=170):
    """A game of Dragon between these players, so many moves old."""
    table_id = started_table(players, "dragon", rated=False)
    play(players, table_id, moves)
    return table_id


async def sign_up(url, count):
    """The tokens of so many new players."""
    async with Http() as http:
        made = (http.post(f"{url}/api/v1/players", name="Onlooker") for _ in range(count))
        return [player["token"] for player in await asyncio.gather(*made)]


class _Frame(msgspec.Struct):
    type: str
    version: int = 0
    code: str = ""


class Spectator:
    def __init__(self, errors):
        self.errors = errors
        self.version = 0
        self.last_update = b""
        self.link = None

    def hear(self, text):
        frame = msgspec.json.decode(text, type=_Frame)
        if frame.type == "update":
            self.version, self.last_update = frame.version, text
        elif frame.type == "error":
            self.errors[frame.code] += 1


class Crowd:
    def __init__(self, url, table_id):
        self.url = url
        self.table_id = table_id
        self.spectators = []
        self.errors = Counter()
        """By code, all that has gone wrong for its members."""
        self._pages = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def admit(self, token, delay, reads):
        await asyncio.sleep(delay)
        spectator, url = Spectator(self.errors), f"ws{self.url.removeprefix('http')}/api/v1/ws"
        try:
            lost = partial(self.errors.update, ["socket_lost"])
            spectator.link = await Link.open(url, spectator.hear, lost)
            self.spectators.append(spectator)
            for frame in (
                {"type": "hello", "token": token, "names": True},
                {"type": "watch", "table_id": self.table_id},
            ):
                spectator.link.send(json.dumps(frame).encode())
            for path in reads:
                await self._read(f"/api/v1/tables/{self.table_id}{path}", token)
        except (OSError, ApiError) as error:
            self.errors[type(error).__name__] += 1

    async def _read(self, path, token):
        """A bare request, since httpx would cost more CPU than the gateway's answer does."""
        place, bearer = urlsplit(self.url), f"authorization: Bearer {token}\r\n" if token else ""
        async with self._pages, asyncio.timeout(PATIENCE_SECONDS):
            reader, writer = await asyncio.open_connection(place.hostname, place.port)
            head = f"GET {path} HTTP/1.1\r\nhost: {place.netloc}\r\nconnection: close\r\n{bearer}"
            writer.write(f"{head}\r\n".encode())
            try:
                status = (await reader.read())[9:12].decode()
            finally:
                writer.close()
        if status != "200":
            self.errors[f"http_{status}"] += 1

    async def has_seen(self, version, seconds=PATIENCE_SECONDS):
        """Waits until every member has that version, and says whether that came about in time."""
        deadline = time.monotonic() + seconds
        while any(one.version < version for one in self.spectators):
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(0.01)
        return True


@asynccontextmanager
async def crowd(url, table_id, tokens, over_seconds=0, reads=()):
    """One spectator for each token, or None, arrives within that time and stays for the block.

    Each also reads these paths below the table's own, as a page reads "" and "/chat".
    """
    gathered, gap = Crowd(url, table_id), over_seconds / len(tokens)
    try:
        await asyncio.gather(*(gathered.admit(t, n * gap, reads) for n, t in enumerate(tokens)))
        yield gathered
    finally:
        for spectator in gathered.spectators:
            spectator.link.close()


def bot_tables(player, count=40, game="dragon", seats=3, level="strong"):
    """Starts so many tables of bots alone, which think until their games are over."""
    tables = []
    for _ in range(count):
        table_id = player.post("/tables", ruleset=game, seats=seats, sit=False)["table_id"]
        for _ in range(seats):
            player.add_bot(table_id, level)
        player.start(table_id)
        tables.append(table_id)
    return tables


def tables_against_bots(player, count=40, game="dragon", seats=3, level="strong"):
    """Starts so many tables at which the player sits with bots. `move_everywhere` plays them."""
    tables = [player.create_table(game, seats) for _ in range(count)]
    for table_id in tables:
        for _ in range(1, seats):
            player.add_bot(table_id, level)
        player.start(table_id)
    return tables


def move_everywhere(player, tables):
    for table_id in tables:
        if (view := player.view(table_id))["legal"]:
            player.move(table_id, view["legal"][0], view["version"])


@contextmanager
def repeating(*actions, pause=0.05, seconds=300):
    """Repeats each action in a thread of its own during the block, for at most that time.

    Gives the count of their outcomes: "ok", or the code of an error.
    """
    outcomes, done, deadline = Counter(), threading.Event(), time.monotonic() + seconds

    def repeat(action):
        while not done.is_set() and time.monotonic() < deadline:
            outcome = "unreachable"
            with suppress(httpx.TransportError):
                try:
                    action()
                    outcome = "ok"
                except ApiError as error:
                    outcome = error.code
            outcomes[outcome] += 1
            done.wait(pause)

    threads = [threading.Thread(target=repeat, args=[one], daemon=True) for one in actions]
    for thread in threads:
        thread.start()
    try:
        yield outcomes
    finally:
        done.set()
        for thread in threads:
            thread.join(PATIENCE_SECONDS)


@contextmanager
def heavy_user(player, tables=40, finished=(), game="dragon", seconds=300):
    """One player keeps so many tables of strong bots busy during the block.

    They also keep asking for the review of each finished table, and uploading its log.
    Afterwards their tables wait for them, and so think no more.
    """
    playing = tables_against_bots(player, tables, game)
    actions = [partial(move_everywhere, player, playing)]
    for table_id in finished:
        actions.append(partial(player.get, f"/tables/{table_id}/review"))
        actions.append(partial(player.send, "POST", "/logs", content=player.log(table_id)))
    with repeating(*actions, pause=0.5, seconds=seconds) as outcomes:
        yield outcomes
