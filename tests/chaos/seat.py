"""One player at one table, who goes on through any fault and writes down all that happens."""

import random
import time
from contextlib import suppress

import httpx
from websockets.exceptions import WebSocketException

from tests.chaos.history import Attempt, Move, Update
from turnstream.client import ApiError, Client

BROKEN_SOCKET = (OSError, WebSocketException, EOFError)
_RETRY_SECONDS = 0.2


def send_by_http(url, move):
    began = time.monotonic()
    try:
        with Client(url, move.player.token, patience=0) as client:
            answer = 200, client.move(move.table_id, move.move, move.expected_version, move.key)
    except ApiError as error:
        answer = error.status, error.code
    except httpx.TransportError:
        answer = None, None
    move.attempts.append(Attempt(began, time.monotonic(), *answer))
    return move.attempts[-1]


class Seat:
    def __init__(self, workload, game, player, seed):
        self._workload = workload
        self._game = game
        self._player = player
        self._chance = random.Random(seed)
        self._updates = game.updates[player.player_id] = []
        self._view = {"version": 0, "status": "playing", "legal": []}
        self._wait_for_version = 0
        self._unsettled = None
        self._sent = 0

    @property
    def _done(self):
        return self._view["status"] != "playing" or self._workload.given_up.is_set()

    def play(self):
        while not self._done:
            url = self._chance.choice(self._workload.urls)
            with suppress(*BROKEN_SOCKET), Client(url, self._player.token) as client:
                with client.socket() as socket:
                    socket.watch(self._game.table_id, self._view["version"])
                    self._converse(socket)
                return
            time.sleep(_RETRY_SECONDS)

    def _converse(self, socket):
        while not self._done:
            view = self._view
            if self._unsettled:
                self._settle(socket)
            elif view["legal"] and view["version"] >= self._wait_for_version:
                time.sleep(self._chance.uniform(0, 2 * self._workload.pause))
                self._unsettled = self._choose(view)
            else:
                self._take(socket.receive())

    def _choose(self, view):
        # With no expected version, only the idempotency key keeps a repeat from counting twice.
        # Version 0 is always stale, so that there are refusals to check.
        (expected,) = self._chance.choices((view["version"], None, 0), (10, 9, 1))
        self._sent += 1
        choice = self._chance.choice(view["legal"])
        return Move(self._game.table_id, self._player, f"move-{self._sent}", choice, expected)

    def _settle(self, socket):
        move = self._unsettled
        if not move.attempts:
            self._workload.history.moves.append(move)
        if self._chance.random() < 0.15:
            attempt = send_by_http(self._chance.choice(self._workload.urls), move)
        else:
            attempt = self._send_by_socket(socket, move)
        if attempt.unknown:
            time.sleep(_RETRY_SECONDS)
            if self._chance.random() < 0.8:  # The others stay unknown for good.
                return
        self._unsettled = None
        if attempt.acknowledged:
            self._wait_for_version = attempt.answer
        elif attempt.refused and move.expected_version != 0:
            self._take(socket.receive())  # The view is behind.

    def _send_by_socket(self, socket, move):
        began, answer = time.monotonic(), (None, None)
        try:
            socket.move(move.table_id, move.move, move.expected_version, move.key)
            while (frame := socket.receive()).get("id") != move.key:
                self._take(frame)
            if frame["type"] == "ack":
                answer = 200, frame["version"]
            else:
                answer = frame["status"], frame["code"]
        finally:
            attempt = Attempt(began, time.monotonic(), *answer)
            move.attempts.append(attempt)
        return attempt

    def _take(self, frame):
        if frame["type"] == "update":
            versions = [event["version"] for event in frame["events"]]
            self._updates.append(Update(frame["version"], frame["hash"], versions))
            if frame["version"] >= self._view["version"]:
                self._view = frame["view"]
            game, now = self._game, time.monotonic()
            game.first_seen = min(game.first_seen, now)
            if frame["view"]["status"] != "playing":
                game.seen_over = min(game.seen_over, now)
        elif frame["type"] == "error" and frame["status"] != 503:
            self._workload.history.surprises.append(f"watching {self._game.table_id}: {frame}")
