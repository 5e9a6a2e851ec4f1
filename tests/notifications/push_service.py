"""A push service on loopback, with the browsers' side of RFC 8291 and the service's of RFC 8292."""

import base64
import json
import re
import secrets
import time

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.notifications.receivers import Endpoint, certified
from tests.support.waiting import eventually


def _encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class PushService(Endpoint):
    def __init__(self, directory):
        context, self.authority = certified(directory)
        super().__init__(context)


class Subscription:
    """One browser's. `answers` are the statuses that the service gives before it takes a push."""

    def __init__(self, service, *answers):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._public = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        path = f"/{secrets.token_hex(8)}"
        service.answers[path], self.calls = list(answers), service.calls[path]
        self.json = {
            "endpoint": f"https://{service.address}{path}",
            "keys": {"p256dh": _encoded(self._public), "auth": _encoded(self._auth)},
        }

    def wait_for(self, count, host_key):
        """The payloads, once there are so many. Each must be signed with the host's key."""
        eventually(lambda: len(self.calls) >= count, what=f"{count} pushes")
        for call in self.calls:
            assert call.headers["content-encoding"] == "aes128gcm" and len(call.body) <= 4096
            claims = verified_claims(call, host_key)
            assert claims["aud"] == "https://127.0.0.1"
            assert time.time() < claims["exp"] <= time.time() + 24 * 3600
        return [self._decrypt(call.body) for call in self.calls]

    def _decrypt(self, body):
        salt, senders, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _point(senders))
        info = b"WebPush: info\0" + self._public + senders
        material = HKDF(SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        plain = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert plain.endswith(b"\2")
        return json.loads(plain[:-1])


def verified_claims(call, host_key):
    token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", call.headers["authorization"]).groups()
    assert key == host_key
    signed, _, signature = token.rpartition(".")
    halves = _decoded(signature)[:32], _decoded(signature)[32:]
    der = utils.encode_dss_signature(*map(int.from_bytes, halves))
    _point(_decoded(key)).verify(der, signed.encode(), ec.ECDSA(SHA256()))
    return json.loads(_decoded(signed.partition(".")[2]))
