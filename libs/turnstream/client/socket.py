"""The WebSocket client."""

import json
import secrets
from typing import Any, Self

from websockets.sync.client import connect

SILENCE_SECONDS = 20
"""The server sends a heartbeat every few seconds, so a longer silence means a dead socket."""


class Socket:
    """One connection, as a context manager, for any number of tables."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self._connection = connect(f"ws{url.removeprefix('http')}/api/v1/ws", max_size=None)
        self._token = token

    def __enter__(self) -> Self:
        self._socket = self._connection.__enter__()
        if self._token:
            self.send({"type": "hello", "token": self._token})
        return self

    def __exit__(self, *details: Any) -> None:
        self._connection.__exit__(*details)

    def send(self, frame: Any) -> None:
        self._socket.send(json.dumps(frame))

    def receive(self, *types: str) -> Any:
        """The next frame, or the next of these types. Raises `TimeoutError` on a dead socket."""
        while True:
            frame = json.loads(self._socket.recv(SILENCE_SECONDS))
            if not types or frame["type"] in types:
                return frame

    def watch(self, table_id: str, after: int = 0) -> None:
        self.send({"type": "watch", "table_id": table_id, "after": after})

    def move(
        self, table_id: str, move: Any, expected_version: int | None = None, key: str | None = None
    ) -> str:
        """Sends a move, and returns the id that its `ack` or `error` frame will carry."""
        key = key or secrets.token_hex(12)
        frame = {"type": "move", "id": key, "table_id": table_id, "move": move}
        self.send({**frame, "expected_version": expected_version})
        return key
