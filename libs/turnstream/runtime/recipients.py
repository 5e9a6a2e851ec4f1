"""Which addresses and webhook URLs are accepted, and the tokens in a mail's links."""

import hmac
import re
from typing import Literal, TypeAlias

from turnstream.contracts.notices import Email

Purpose: TypeAlias = Literal["confirm", "unsubscribe"]

# Narrower than the standards, so that no two parsers can read one text differently.
_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_ATOM = r"[A-Za-z0-9_'+-]+"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+")
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::(?P<port>[0-9]{1,5}))?"
    r"(?:[/?][A-Za-z0-9._~:/?@!$&'()*+,;=%-]*)?"
)


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def mailbox_of(address: str) -> str:
    """The same for the spellings of an address that commonly reach one person."""
    local, _, domain = address.lower().partition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"


def webhook_refusal(url: str, allowed_hosts: str) -> str | None:
    """Why nothing may be sent to a URL. An allowed host is `HOST` or `HOST:PORT`."""
    allowed = allowed_hosts.lower().replace(",", " ").split()
    if not allowed:
        return "this host sends no webhooks"
    parts = _URL.fullmatch(url)
    if parts is None or not 0 < int(parts["port"] or 1) < 2**16:
        return "a webhook's URL must look like https://HOST/PATH, with no user name or password"
    host = parts["host"].lower()
    port = int(parts["port"] or (443 if parts["scheme"] == "https" else 80))
    if host not in allowed and f"{host}:{port}" not in allowed:
        return f"this host sends webhooks only to {', '.join(allowed)}"
    return None


def link_token(player_id: str, email: Email, purpose: Purpose) -> str:
    """Good for one purpose, until the player changes or removes the address."""
    return f"{player_id}.{hmac.digest(email.key, purpose.encode(), 'sha256')[:16].hex()}"
