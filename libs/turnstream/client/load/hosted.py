"""A table of the load, on a Turnstream server."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import cast

import msgspec
from msgspec import Raw, Struct

from turnstream.client.errors import ApiError
from turnstream.client.load.driver import Load, LoadTable
from turnstream.client.load.transport import RETRY_SECONDS, Http, Link

_MOVE = b'{"type":"move","id":"%d","table_id":"%b","move":%b,"expected_version":%d}'


class _View(Struct, gc=False):
    legal: list[Raw]


class _Frame(Struct, gc=False):
    """The fields of a server's frame that the load generator needs."""

    type: str
    table_id: str | None = None
    version: int = 0
    view: _View | None = None
    id: str | None = None


_decode = msgspec.json.Decoder(_Frame).decode


class HostedTable(LoadTable):
    """A table that is link-only and unrated, so that it is in no lobby and on no leaderboard."""

    def __init__(
        self, load: Load, http: Http, url: str, game: str, seats: int, tokens: Sequence[str] = ()
    ) -> None:
        """Seats for which there are no `tokens` get new players."""
        super().__init__(load, seats)
        self._http = http
        self._api = f"{url.rstrip('/')}/api/v1"
        self._game = game
        self._tokens = list(tokens)
        self._last_move = b""
        self.table_id = ""

    async def deal(self) -> None:
        post, api = self._http.post, self._api
        if self.links:
            self._tell_all(type="unwatch", table_id=self.table_id)
        else:
            await self._connect()
        creator, *others = self._tokens
        settings = {"public": False, "rated": False}
        made = await post(
            f"{api}/tables", creator, ruleset=self._game, seats=self.seats, settings=settings
        )
        self.table_id = made["table_id"]
        for token in others:
            await post(f"{api}/tables/{self.table_id}/join", token)
        await post(f"{api}/tables/{self.table_id}/start", creator)
        self._tell_all(type="watch", table_id=self.table_id)

    def send(self, seat: int, move: bytes, version: int) -> None:
        self._last_move = _MOVE % (version, self.table_id.encode(), move, version)
        self.links[seat].send(self._last_move)

    async def _connect(self) -> None:
        while len(self._tokens) < self.seats:
            player = await self._http.post(f"{self._api}/players", name="Load test")
            self._tokens.append(player["token"])
        url = f"ws{self._api.removeprefix('http')}/ws"
        for seat, token in enumerate(self._tokens):
            self.links.append(await Link.open(url, partial(self._take, seat), self.fail))
            self.links[seat].send(msgspec.json.encode({"type": "hello", "token": token}))

    def _tell_all(self, **frame: str) -> None:
        for link in self.links:
            link.send(msgspec.json.encode(frame))

    def _take(self, seat: int, text: bytes) -> None:
        frame = _decode(text)
        if frame.view and frame.table_id == self.table_id:
            self.saw(seat, frame.version, cast(list[bytes], frame.view.legal))
        elif frame.type == "error":
            self._refused(seat, frame, ApiError(msgspec.json.decode(text)))

    def _refused(self, seat: int, frame: _Frame, error: ApiError) -> None:
        if not error.passing:
            self.fail(error.code)
            return
        self.load.retries[error.code] += 1
        if frame.id is not None:
            again = self._last_move if b'"id":"%b"' % frame.id.encode() in self._last_move else b""
        elif frame.table_id is None:
            again = msgspec.json.encode({"type": "watch", "table_id": self.table_id})
        else:
            return  # The gateway itself keeps trying to serve that watch.
        if again:
            asyncio.get_running_loop().call_later(RETRY_SECONDS, self.links[seat].send, again)
