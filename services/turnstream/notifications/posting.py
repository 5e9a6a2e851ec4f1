"""Posting to a URL that a player has chosen: a webhook's, or a push service's."""

import asyncio
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from turnstream.notifications.failure import NotDelivered

TIMEOUT_SECONDS = 10


class Poster:
    def __init__(self) -> None:
        self._client = httpx.AsyncClient(
            headers={"user-agent": "Turnstream"},
            # What one player's endpoint sets must not go to another's.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            # A redirect could lead anywhere.
            follow_redirects=False,
            # With a bound, endpoints that hang could take every connection.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            timeout=None,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def post(self, url: str, body: bytes, headers: dict[str, str]) -> int:
        """Returns the answer's status. Raises `NotDelivered` if there is no answer."""
        try:
            # As a stream, so that the answer's body is never read.
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._client.stream("POST", url, content=body, headers=headers) as answer,
            ):
                return answer.status_code
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise NotDelivered(type(error).__name__) from None
