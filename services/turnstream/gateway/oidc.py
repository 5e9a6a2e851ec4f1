"""Asking the host's OpenID Connect provider who someone is. It needs the extra `oidc`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
import structlog
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration
from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
from authlib.integrations.httpx_client import AsyncOAuth2Client

from turnstream.contracts.errors import Rejected
from turnstream.contracts.people import Challenge, Identity
from turnstream.runtime.settings import ServerSettings

log = structlog.get_logger()

_NAME_CLAIMS = ("nickname", "name", "preferred_username")


class _RelyingParty(AsyncOAuth2Mixin[Any], AsyncOpenIDMixin, BaseApp[Any]):
    """Authlib's client, put together as its own integrations with web frameworks do it."""

    client_cls = AsyncOAuth2Client


class Provider:
    def __init__(self, settings: ServerSettings) -> None:
        assert settings.oidc_issuer and settings.public_url
        self._issuer = settings.oidc_issuer.rstrip("/")
        self._return_to = f"{settings.public_url.rstrip('/')}/sign-in/provider"
        self._client = _RelyingParty(
            FrameworkIntegration("turnstream"),
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=f"{self._issuer}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid profile", "code_challenge_method": "S256"},
        )

    async def begin(self) -> tuple[str, Challenge]:
        """The provider's page to which the browser is to go."""
        with _refusing():
            made = await self._client.create_authorization_url(self._return_to)
        return made["url"], Challenge(made["state"], made["nonce"], made["code_verifier"])

    async def finish(self, code: str, challenge: Challenge) -> tuple[Identity, list[str]]:
        """Whom the provider has signed in, and the names that it has for them."""
        with _refusing():
            token = await self._client.fetch_access_token(
                self._return_to, code=code, code_verifier=challenge.verifier
            )
            claims = await self._client.parse_id_token(
                token, challenge.nonce, {"iss": {"values": [self._issuer, f"{self._issuer}/"]}}
            )
            if claims is None:
                raise ValueError("the provider sent no ID token")
        names = [claims[one] for one in _NAME_CLAIMS if isinstance(claims.get(one), str)]
        return Identity(self._issuer, str(claims["sub"])), names


@contextmanager
def _refusing() -> Iterator[None]:
    """The cause goes to the host's log, since it is most often in the host's settings."""
    try:
        yield
    except AuthlibBaseError as error:
        log.warning("the OpenID Connect provider signed nobody in", error=str(error))
        raise Rejected(403, "provider_refused", "the provider did not sign you in") from None
    except (httpx2.HTTPError, ValueError, RuntimeError) as error:
        log.warning("the OpenID Connect provider cannot be used", error=repr(error))
        raise Rejected(503, "provider_unavailable", "the provider does not answer") from None
