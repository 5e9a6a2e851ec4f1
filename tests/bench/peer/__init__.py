"""boardgame.io: installing it, running it, and playing on it as its own client does."""

import asyncio
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Raw, Struct, field

from tests.bench.marks.marks import MOVES, on_offer
from tests.bench.meter import Server
from tests.support.system import Process
from tests.support.waiting import eventually, free_port
from turnstream.client.load import Link, LoadTable

ROOMY_HEAP = ("--min-semi-space-size=64", "--max-semi-space-size=64")
"""Saves CPU at the cost of memory, so it is left out where memory is compared."""

# Socket.IO's packets: 0 opens, 2 pings, 3 answers, 40 joins a namespace, 42 is an event.
_JOIN, _EVENT = b"40/marks,", b"42/marks,"
_UPDATE, _SYNC = _EVENT + b'["update"', _EVENT + b'["sync"'
_MOVE = (
    _EVENT + b'["update",{"type":"MAKE_MOVE","payload":'
    b'{"type":"mark","args":[%b],"playerID":"%d","credentials":"%b"}},%d,"%b","%d"]'
)


class _State(Struct, gc=False):
    moves: int = field(name="_stateID")


_update = msgspec.json.Decoder(tuple[str, str, _State, Raw]).decode


def install(directory):
    directory.mkdir(parents=True, exist_ok=True)
    for name in ("package.json", "server.js"):
        shutil.copy(Path(__file__).with_name(name), directory)
    flags = ("--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts", "--loglevel=error")
    subprocess.run(["npm", "install", *flags], cwd=directory, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running(installed, directory, files=False, flags=ROOMY_HEAP, move="tuned", writes="queued"):
    port, store = free_port(), [directory / "store", writes] if files else []
    arguments = (*flags, installed / "server.js", port, move, *store)
    process = Process(arguments, directory / "node.log", {"NODE_ENV": "production"}, "node")

    def listening():
        assert process.popen.poll() is None, process.output.read_text()
        return "listening" in process.output.read_text()

    try:
        eventually(listening)
        yield Peer(process, f"http://127.0.0.1:{port}")
    finally:
        process.kill_family()


class Peer(Server):
    def __init__(self, process, url):
        super().__init__([process])
        self._url = url

    def new_table(self, load, http, number):
        return PeerTable(load, http, self._url)


class PeerTable(LoadTable):
    def __init__(self, load, http, url):
        super().__init__(load, seats=2)
        self._http = http
        self._url = url
        self._match = ""
        self._credentials = []
        self._joined = asyncio.Event()

    async def deal(self):
        post, lobby = self._http.post, f"{self._url}/games/marks"
        self._match = (await post(f"{lobby}/create", numPlayers=2, unlisted=True))["matchID"]
        self._credentials = []
        for seat in range(self.seats):
            player = {"playerID": str(seat), "playerName": "Load test"}
            joined = await post(f"{lobby}/{self._match}/join", **player)
            self._credentials.append(joined["playerCredentials"])
        for seat, credentials in enumerate(self._credentials):
            if seat == len(self.links):
                await self._connect(seat)
            sync = ("sync", self._match, str(seat), credentials, self.seats)
            self.links[seat].send(_EVENT + msgspec.json.encode(sync))

    def send(self, seat, move, version):
        credentials, match = self._credentials[seat].encode(), self._match.encode()
        self.links[seat].send(_MOVE % (move, seat, credentials, version, match, seat))

    async def _connect(self, seat):
        url = f"ws{self._url.removeprefix('http')}/socket.io/?EIO=4&transport=websocket"
        self._joined.clear()
        self.links.append(await Link.open(url, partial(self._take, seat), self.fail))
        self.links[seat].send(_JOIN)
        await self._joined.wait()

    def _take(self, seat, text):
        if text.startswith(_UPDATE):
            self._show(seat, _update(text[len(_EVENT) :])[2].moves)
        elif text.startswith(_SYNC):
            self._show(seat, 0)
        elif text.startswith(_JOIN):
            self._joined.set()
        elif text == b"2":
            self.links[seat].send(b"3")

    def _show(self, seat, moves):
        to_move = moves % 2 == seat and moves < MOVES
        self.saw(seat, moves, [b"%d" % one.cell for one in on_offer(moves)] if to_move else ())
