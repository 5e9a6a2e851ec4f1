"""The HTTP client."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

import httpx
from websockets.exceptions import WebSocketException

from turnstream.client.errors import ApiError
from turnstream.client.socket import Socket

if TYPE_CHECKING:
    import ssl

_RETRY_SECONDS = 0.25


@cache
def _tls() -> "ssl.SSLContext":
    return httpx.create_ssl_context()  # A TLS context is slow to make, so all clients share one.


def _path(table_id: str, rest: str = "") -> str:
    return f"/tables/{quote(table_id, safe='')}{rest}"


def _has_a_move(view: dict[str, Any]) -> bool:
    return bool(view["legal"] or view.get("blanks"))


class Client:
    """A client that acts as one player, or as a spectator if it has no token.

    A request that meets a 429, a 503 or a broken connection is repeated for `patience` seconds.
    Every write to a table carries an idempotency key, so a repeat never acts twice.
    """

    def __init__(self, url: str, token: str | None = None, patience: float = 30) -> None:
        self.url = url.rstrip("/")
        self.token = token
        self.player_id: str | None = None
        self.patience = patience
        self._http = httpx.Client(base_url=f"{self.url}/api/v1", timeout=70, verify=_tls())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def send(self, method: str, path: str, key: str | None = None, **more: Any) -> httpx.Response:
        """Any request under `/api/v1`. Raises `ApiError`, or `httpx.TransportError`."""
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        if method != "GET":
            headers["idempotency-key"] = key or secrets.token_hex(12)
        deadline = time.monotonic() + self.patience
        while True:
            try:
                response = self._http.request(method, path, headers=headers, **more)
                if response.is_success:
                    return response
                raise ApiError.of_response(response)
            except (ApiError, httpx.NetworkError, httpx.RemoteProtocolError) as error:
                passing = not isinstance(error, ApiError) or error.passing
                if not passing or time.monotonic() >= deadline:
                    raise
            time.sleep(_RETRY_SECONDS)

    def get(self, path: str, **query: Any) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        return self.send("GET", path, params=given).json()

    def post(self, path: str, key: str | None = None, **body: Any) -> Any:
        given = {name: value for name, value in body.items() if value is not None}
        return self.send("POST", path, key, json=given).json()

    def sign_up(self, name: str, invite: str | None = None) -> Self:
        """Becomes a new player. Keep `token` to be the same one next time."""
        credentials = self.post("/players", name=name, invite=invite)
        self.player_id, self.token = credentials["player_id"], credentials["token"]
        return self

    def rulesets(self) -> list[Any]:
        return list(self.get("/rulesets")["items"])

    def create_table(
        self,
        ruleset: str,
        seats: int,
        options: dict[str, Any] | None = None,
        *,
        sit: bool = True,
        **settings: Any,
    ) -> str:
        """Returns the table's id. `settings`: public, clock_seconds, undo, hot_seat, rated."""
        body = {"ruleset": ruleset, "seats": seats, "options": options, "settings": settings}
        return str(self.post("/tables", None, sit=sit, **body)["table_id"])

    def table(self, table_id: str) -> Any:
        return self.get(_path(table_id))

    def join(self, table_id: str, nonce: str | None = None, seat: int | None = None) -> int:
        """Returns the seat. With no nonce given, a random one goes into the seed."""
        nonce = nonce or secrets.token_hex(16)
        return int(self.post(_path(table_id, "/join"), nonce=nonce, seat=seat)["seat"])

    def add_bot(self, table_id: str, level: str | None = None, seat: int | None = None) -> int:
        return int(self.post(_path(table_id, "/bots"), level=level, seat=seat)["seat"])

    def start(self, table_id: str, nonce: str | None = None) -> None:
        self.post(_path(table_id, "/start"), nonce=nonce or secrets.token_hex(16))

    def view(self, table_id: str, at: int | None = None) -> Any:
        return self.get(_path(table_id, "/view"), at=at)

    def move(
        self, table_id: str, move: Any, expected_version: int | None = None, key: str | None = None
    ) -> int:
        """Returns the version of the move's last event."""
        path = _path(table_id, "/moves")
        return int(self.post(path, key, move=move, expected_version=expected_version)["version"])

    def events(self, table_id: str, after: int = 0) -> list[Any]:
        """Every entry after a version, as this player may see it."""
        items: list[Any] = []
        while True:
            page = self.get(_path(table_id, "/events"), after=after)
            items += page["items"]
            if page["next"] is None:
                return items
            after = page["next"]

    def log(self, table_id: str) -> bytes:
        """The exported log of a game that is over."""
        return self.send("GET", _path(table_id, "/log")).content

    def socket(self) -> Socket:
        return Socket(self.url, self.token)

    def updates(self, table_id: str, after: int = 0) -> Iterator[Any]:
        """Every `update` frame until the game is over, across lost connections."""
        deadline = time.monotonic() + self.patience
        while True:
            with suppress(OSError, WebSocketException), self.socket() as socket:
                socket.watch(table_id, after)
                while True:
                    frame = socket.receive()
                    deadline = time.monotonic() + self.patience
                    if frame["type"] == "error" and not (error := ApiError(frame)).passing:
                        raise error
                    if frame["type"] == "update":
                        after = frame["version"]
                        yield frame
                        if frame["view"]["status"] in ("finished", "abandoned"):
                            return
                        deadline = time.monotonic() + self.patience
            if time.monotonic() >= deadline:
                raise ConnectionError(f"cannot reach {self.url}")
            time.sleep(_RETRY_SECONDS)

    def turns(self, table_id: str) -> Iterator[Any]:
        """Yields the view whenever this player has a move to make, until the game is over."""
        for update in self.updates(table_id):
            if _has_a_move(update["view"]) and _has_a_move(view := self.view(table_id)):
                yield view
