"""The gateway of `turnstream dev`: the usual one, with the author's panel added to every page."""

import asyncio
import re
import secrets
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import msgspec

from turnstream.cli.dev.status import LoadStatus
from turnstream.cli.dev.watching import saves
from turnstream.contracts.errors import Rejected
from turnstream.gateway import service as gateway
from turnstream.runtime.http import respond
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together

_FILES = {f"/static/dev/{one.name}": one for one in Path(__file__).with_name("web").iterdir()}
_PLAY = re.compile(r"/api/v1/tables/[^/]+/(moves|undo)")
_FIRST_SCRIPT = b'<script type="module"'
_IN_A_FRAME = b'<script type="module" src="/static/dev/errors.js"></script>'
_IN_A_PAGE = (
    b'<meta name="dev-table" content="%s" />'
    b'<link rel="stylesheet" href="/static/dev/panel.css" />'
    b'<script type="module" src="/static/dev/main.js"></script>'
)


class Site:
    """`supervisor` is sent `News`, and sends each new `LoadStatus`."""

    def __init__(self, folder: Path, token: str, supervisor: Pipe) -> None:
        self._folder, self._supervisor = folder, supervisor
        self._authorization = f"Bearer {token}".encode()
        self._status, self._number = LoadStatus(loading=True), 0
        self._changed = asyncio.Event()

    async def main(self, service: Service) -> None:
        loop = asyncio.get_running_loop()
        loop.add_reader(self._supervisor.fileno(), self._hear)
        await together(gateway.main(service, self._around), self._watch())

    async def _watch(self) -> None:
        async for _ in saves(self._folder):
            self._supervisor.send("saved")

    def _hear(self) -> None:
        try:
            status = self._supervisor.recv()
        except (EOFError, OSError):
            asyncio.get_running_loop().remove_reader(self._supervisor.fileno())
            return
        self._status, self._number = status, self._number + 1
        self._changed.set()
        self._changed = asyncio.Event()

    def _around(self, app: Any) -> Any:
        async def site(scope: Any, receive: Any, send: Any) -> None:
            path, headers = scope["path"], dict(scope["headers"])
            if file := _FILES.get(path):
                kind = "text/css" if file.suffix == ".css" else "text/javascript"
                anyone = (b"access-control-allow-origin", b"*")  # A board's frame has no origin.
                await respond(send, 200, file.read_bytes(), kind, anyone)
            elif path in ("/dev/status", "/dev/deal"):
                await self._answer(scope, headers.get(b"authorization", b""), send)
            elif b"text/html" in headers.get(b"accept", b""):
                unwanted = (b"if-none-match", b"accept-encoding")  # The page must come as text.
                scope["headers"] = [one for one in scope["headers"] if one[0] not in unwanted]
                await app(scope, receive, self._adding_panel(path, send))
            elif scope["method"] == "POST" and _PLAY.fullmatch(path):
                await app(scope, receive, self._noting_play(send))
            else:
                await app(scope, receive, send)

        return site

    async def _answer(self, scope: Any, authorization: bytes, send: Any) -> None:
        """Gives the status, as soon as its number is another than `seen`."""
        if not secrets.compare_digest(authorization, self._authorization):
            raise Rejected(401, "unauthorized", "open the link that `turnstream dev` printed")
        if (scope["method"], scope["path"]) == ("POST", "/dev/deal"):
            self._supervisor.send("deal")
        elif parse_qs(scope["query_string"]).get(b"seen") == [b"%d" % self._number]:
            await self._changed.wait()
        body = msgspec.json.encode({"number": self._number, "status": self._status})
        await respond(send, 200, body, "application/json")

    def _adding_panel(self, path: str, send: Any) -> Any:
        """The page names the table that was open when it was served, and so knows if it is old."""
        is_frame, table_id = path.startswith("/boards/"), self._status.table_id or ""
        added = _IN_A_FRAME if is_frame else _IN_A_PAGE % table_id.encode()
        is_page = False

        async def sending(message: Any) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                is_page = (
                    dict(message["headers"]).get(b"content-type", b"").startswith(b"text/html")
                )
                stale = (b"content-length", b"etag", b"cache-control") if is_page else ()
                message["headers"] = [one for one in message["headers"] if one[0] not in stale]
            elif is_page:
                message["body"] = message["body"].replace(_FIRST_SCRIPT, added + _FIRST_SCRIPT, 1)
            await send(message)

        return sending

    def _noting_play(self, send: Any) -> Any:
        async def sending(message: Any) -> None:
            if message.get("status") == 200 and self._status.stop:
                self._supervisor.send("played")
            await send(message)

        return sending
