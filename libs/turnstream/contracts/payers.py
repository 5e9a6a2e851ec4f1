"""Whose share of a worker's time a slow query counts against."""

import hashlib
import secrets

from turnstream.contracts.envelopes import Request

_STRANGER = "stranger "
_SALT = secrets.token_bytes(16)


def stranger_key(address: str) -> str:
    """The `key` of a query from someone who is not signed in. It does not give the address away."""
    return _STRANGER + hashlib.blake2b(address.encode(), key=_SALT, digest_size=8).hexdigest()


def payer_of(request: Request) -> str:
    """Strangers whom their gateway does not tell apart have one share between them."""
    return request.player_id or (request.key if request.key.startswith(_STRANGER) else _STRANGER)
