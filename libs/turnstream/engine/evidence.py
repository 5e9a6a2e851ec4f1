"""The commitment, the seed, the hash chain and the seal. docs/log-format.md specifies them."""

import hashlib
import hmac
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from turnstream.contracts.log import Seal
from turnstream.engine.shapes import to_plain

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

canonical = msgspec.json.Encoder(order="sorted").encode
"""Encodes canonical JSON (RFC 8785), given what a log may hold: text keys and safe integers."""

BEFORE_HEADER = bytes(32)


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def seed(secret: bytes, nonces: Sequence[str]) -> bytes:
    return hmac.digest(secret, b"seed" + canonical(nonces), "sha256")


class ChainKey(bytes):
    """The hash chain's key. Without one, a receipt could confirm a guess at a hidden card."""

    __slots__ = ()


def chain_key(secret: bytes) -> ChainKey:
    return ChainKey(hmac.digest(secret, b"chain", "sha256"))


def link(key: ChainKey, before: bytes, line: object) -> bytes:
    """The hash of a line: the header, or an entry without its own `hash`."""
    return hmac.digest(key, before + canonical(line), "sha256")


def public_key_of(key: "Ed25519PrivateKey") -> str:
    return key.public_key().public_bytes_raw().hex()


def signed_part(seal: Seal) -> bytes:
    fields = to_plain(seal)
    del fields["signature"]
    return canonical(fields)


def make_seal(key: "Ed25519PrivateKey", version: int, last_hash: bytes, secret: bytes) -> Seal:
    unsigned = Seal(version, last_hash.hex(), secret.hex(), public_key_of(key), signature="")
    return msgspec.structs.replace(unsigned, signature=key.sign(signed_part(unsigned)).hex())
