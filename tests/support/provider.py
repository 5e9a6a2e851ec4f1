"""An OpenID Connect provider on loopback. It checks what a real one checks, and can lie."""

import base64
import hashlib
import secrets
import threading
import time
from urllib.parse import urlencode

from flask import Flask, redirect, request
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from werkzeug.serving import make_server

CLIENT = ("club", "a-secret")
_FORM = """<!doctype html><title>Town ID</title><link rel="icon" href="data:,">
<form method="post"><label>Account <input name="sub"></label><button>Allow</button></form>"""


class Provider:
    """Its form takes the claims of the ID token. With `forged`, another key signs the token."""

    def __init__(self):
        self._key, self._other_key = (ECKey.generate_key(parameters={"kid": "1"}) for _ in "ab")
        self._granted = {}
        app = Flask(__name__)
        app.get("/.well-known/openid-configuration")(self._configuration)
        app.get("/keys")(self._keys)
        app.route("/authorize", methods=["GET", "POST"])(self._authorize)
        app.post("/token")(self._token)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://localhost:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()

    def _configuration(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }

    def _keys(self):
        return KeySet([self._key]).as_dict(private=False)

    def _authorize(self):
        if request.method == "GET":
            return _FORM
        code = secrets.token_urlsafe()
        self._granted[code] = request.args, request.form.to_dict()
        answer = urlencode({"code": code, "state": request.args["state"]})
        return redirect(f"{request.args['redirect_uri']}?{answer}")

    def _token(self):
        if (request.authorization.username, request.authorization.password) != CLIENT:
            return {"error": "invalid_client"}, 401
        asked, claims = self._granted.pop(request.form["code"], ({}, {}))
        digest = hashlib.sha256(request.form["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("="), request.form["redirect_uri"]
        if proof != (asked.get("code_challenge"), asked.get("redirect_uri")):
            return {"error": "invalid_grant"}, 400
        now = int(time.time())
        usual = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now}
        key = self._other_key if claims.pop("forged", None) else self._key
        claims["exp"] = now + int(claims.pop("lasts", 300))
        id_token = jwt.encode({"alg": "ES256", "kid": "1"}, usual | claims, key)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": id_token}
