"""A client that behaves as a browser does: it keeps cookies, and says which page asks."""

import json
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from websockets.sync.client import connect


class CookieJar(httpx.Client):
    """Its paths are below `/api/v1`. With a `player`, it begins signed in."""

    def __init__(self, url, player=None, agent="a test"):
        headers = {"origin": f"http://{urlsplit(url).netloc}", "user-agent": agent}
        limits = httpx.Limits(max_keepalive_connections=0)
        super().__init__(
            base_url=f"{url}/api/v1", headers=headers, limits=limits, timeout=60, verify=False
        )
        if player:
            self.sign_in(player).raise_for_status()

    def sign_in(self, player):
        return self.post("/session", headers={"authorization": f"Bearer {player.token}"})

    @contextmanager
    def socket(self):
        request = self.build_request("GET", "/ws")
        headers = {k: v for k, v in request.headers.items() if k in ("origin", "cookie")}
        with connect(f"ws{str(request.url)[4:]}", additional_headers=headers) as socket:
            socket.send(json.dumps({"type": "hello"}))
            yield socket
