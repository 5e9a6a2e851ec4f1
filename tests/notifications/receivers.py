"""A mail server and a webhook endpoint on loopback, which keep what they are sent."""

import json
import re
import ssl
import threading
import time
from collections import defaultdict
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import trustme
from aiosmtpd.controller import Controller

from tests.support.waiting import eventually, free_port

HANG = "hang"


class Mailbox:
    """`refusals[address]` lists the replies to give before that address is accepted, and
    `rejections[address]` those to give before a whole message for it is.
    """

    def __init__(self, **options):
        self.letters, self.refusals = defaultdict(list), defaultdict(list)
        self.rejections, self.raw, self.encrypted = defaultdict(list), {}, {}
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60, **options)
        self.url = f"smtp://127.0.0.1:{self._server.port}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if self.refusals[address]:
            return self.refusals[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        (address,) = envelope.rcpt_tos
        if self.rejections[address]:
            return self.rejections[address].pop(0)
        self.encrypted[address] = server.transport.get_extra_info("ssl_object") is not None
        self.raw[address] = envelope.content
        self.letters[address].append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def wait_for(self, address, count):
        """The latest letter, once there are so many."""
        eventually(lambda: len(self.letters[address]) >= count, what=f"{count} to {address}")
        return self.letters[address][-1]

    def subjects(self, address):
        return [letter["Subject"] for letter in self.letters[address]]


def token_in(letter, page):
    return re.search(rf"https://club\.test/mail/{page}#(\S+)", letter.get_content())[1]


def certified(directory):
    """A server's TLS context for 127.0.0.1, and the file that a client must trust for it."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(directory / "ca.pem")
    return context, str(directory / "ca.pem")


class Call(NamedTuple):
    headers: dict
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class Endpoint:
    """`answers[path]` lists the statuses, or HANG, to give before 204."""

    def __init__(self, tls=None):
        self.calls, self.answers = defaultdict(list), defaultdict(list)
        self.released = threading.Event()
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                planned = endpoint.answers[self.path]
                status = planned.pop(0) if planned else 204
                endpoint.calls[self.path].append(Call(dict(self.headers), body, time.time()))
                if status == HANG:
                    endpoint.released.wait()
                    return
                self.send_response(status)
                self.send_header("location", f"{self.path}/elsewhere")
                self.send_header("set-cookie", "session=private; Path=/")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def subscribe(self, player, *answers, **choices):
        """Gives the player a webhook here. Returns its secret."""
        self.answers[f"/{player.player_id}"] = list(answers)
        body = {"url": f"http://{self.address}/{player.player_id}", **choices}
        return player.send("PUT", "/me/webhook", json=body).json()["secret"]

    def calls_to(self, player):
        return self.calls[f"/{player.player_id}"]

    def types(self, player):
        return [call.json["type"] for call in self.calls_to(player)]
