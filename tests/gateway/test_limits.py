"""Input past a limit, and a Redis that is down or full."""

from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import httpx
import pytest
import redis
from websockets.exceptions import InvalidStatus

from tests.support import lab as lab_games
from tests.support.lab import ADD_1
from tests.support.playing import refusal, started_table
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.contracts import limits
from turnstream.contracts.errors import Rejected
from turnstream.gateway import ratelimit
from turnstream.gateway.caller import Visit
from turnstream.gateway.input import too_deep


@pytest.mark.parametrize(
    ("content", "status", "code"),
    [
        (b"x" * (limits.BODY_BYTES + 1), 413, "too_large"),
        ([b"x" * limits.BODY_BYTES, b"x"], 413, "too_large"),
        (b"[" * 100_000, 400, "too_deep"),
        (b'{"name": "\xff"}', 400, "malformed"),
        (b'{"name": "\\ud800"}', 400, "malformed"),
        (b'{"name": ', 400, "malformed"),
        (b"null", 400, "malformed"),
        (b'{"name": "%s"}' % (b"x" * (limits.NAME_CHARS + 1)), 400, "malformed"),
        (b'{"name": " \\u200b "}', 422, "bad_text"),
        (b'{"name": "a\\u001b[2J"}', 422, "bad_text"),
        (b'{"name": "\\u202eevil"}', 422, "bad_text"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_body_gets_a_problem_document(lab, content, status, code):
    answer = httpx.post(f"{lab.url}/api/v1/players", content=content, verify=False)
    assert answer.headers["content-type"] == "application/problem+json"
    assert (answer.status_code, answer.json()["code"]) == (status, code)


def test_names_in_any_script_and_a_body_with_a_byte_order_mark_are_taken(lab):
    for name in ("李小龙", "نور", "👩‍👩‍👧 O'Neill <b>", "x" * limits.NAME_CHARS):
        assert lab.player(name).get("/me")["name"] == name
    body = '{"name": "Ada"}\r\n'.encode("utf-8-sig")
    assert lab.client().send("POST", "/players", content=body).status_code == 201


def test_brackets_in_text_are_not_nesting():
    assert not too_deep(b'{"text": "%s\\"%s"}' % (b"[" * 50, b"{" * 50))
    assert not too_deep(b"[" * limits.NESTING + b"]" * limits.NESTING + b"[]")
    assert too_deep(b'["\\\\",' + b"[" * limits.NESTING)


def test_long_chat_keys_and_card_sets_are_refused(ada, bo):
    table = started_table([ada, bo], "tally")
    long_chat = "x" * (limits.CHAT_CHARS + 1)
    assert "500" in refusal(ada.post, f"/tables/{table}/chat", text=long_chat).detail
    assert "128" in refusal(ada.move, table, ADD_1, key="k" * (limits.KEY_CHARS + 1)).detail
    cards = {"cards": "x" * (limits.CARD_SET_BYTES + 1)}
    assert refusal(ada.create_table, "build", 2, cards).code == "bad_option"


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    directory = tmp_path_factory.mktemp("strict")
    settings = {
        "rate_limit": 10,
        "max_sockets": 2,
        "invite_only": "true",
        "trusted_proxies": "127.0.0.1",
    }
    with System(directory, lab_games.install(directory / "games"), **settings) as system:
        system.process = system.up()
        system.invite = system.run("players", "invite", "--uses", 50).stdout.strip().split("=")[1]
        yield system


def invited(system, **options):
    return system.client(**options).sign_up("Ada", system.invite)


def test_invite_only(strict):
    assert refusal(strict.player).code == "invite_required"
    code = strict.run("players", "invite").stdout.strip().partition("#invite=")[2]
    assert strict.client().sign_up("Ada", code).token
    assert refusal(strict.client().sign_up, "Bo", code).code == "bad_invite"


def test_the_rate_limit_is_per_address_behind_a_proxy_and_recovers(strict):
    with httpx.Client(base_url=f"{strict.url}/api/v1", verify=False) as http:

        def ask(address):
            return http.post("/players", json={"name": "x"}, headers={"x-forwarded-for": address})

        answers = (ask("192.0.2.1") for _ in range(2000))
        refused = next(answer for answer in answers if answer.status_code == 429)
        assert (refused.json()["code"], refused.headers["retry-after"]) == ("rate_limited", "1")
        assert ask("192.0.2.2").status_code == 403
        eventually(lambda: ask("192.0.2.1").status_code == 403)


def test_asking_too_often_does_not_shut_a_client_out_of_costly_requests(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(ratelimit, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    visit = partial(Visit, SimpleNamespace(rate_limit=ratelimit.RateLimit(10)), None, "192.0.2.1")

    served = []
    for tick in range(1000):  # Twenty a second, each as costly as five.
        clock[0], one = tick / 20, visit()
        with suppress(Rejected):
            one.charge(1)
            one.charge(4)
            served.append(clock[0])
    assert sum(20 <= at < 40 for at in served) == pytest.approx(20 * 10 / 5, abs=1)


def test_sockets_per_gateway(strict):
    client = strict.client()
    with client.socket(), client.socket(), pytest.raises(InvalidStatus) as refused, client.socket():
        pass
    assert refused.value.response.status_code == 503


def test_a_full_or_dead_redis_gives_503_and_the_system_recovers(strict):
    ada, bo = invited(strict), invited(strict)
    table = started_table([ada, bo], "tally")
    url, headers = (
        f"{strict.url}/api/v1/tables/{table}/moves",
        {"authorization": f"Bearer {ada.token}"},
    )

    def assert_unavailable(key):
        answer = httpx.post(
            url, json={"move": ADD_1}, headers={**headers, "idempotency-key": key}, timeout=30
        )
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")

    with redis.Redis.from_url(strict.redis_url) as store:
        store.config_set("maxmemory", 1)
        assert_unavailable("full")
        store.config_set("maxmemory", 0)
        ada.move(table, ADD_1, key="full")

    # With its supervisor frozen, the private Redis stays down.
    supervisor, *children = strict.process.family()
    supervisor.suspend()
    try:
        next(child for child in children if child.name().endswith("-server")).kill()
        assert_unavailable("down")
        assert httpx.get(f"{strict.url}/readyz").status_code == 503
        assert httpx.get(f"{strict.url}/healthz").status_code == 200
    finally:
        supervisor.resume()
    ada.move(table, ADD_1, key="down")
    assert ada.view(table)["state"]["totals"] == [2, 0]
