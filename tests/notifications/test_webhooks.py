import base64
import hmac

import pytest

from tests.notifications.receivers import HANG
from tests.support.playing import refusal, started_table
from tests.support.showdowns import becomes, inbox, pick, running_host, showdown
from tests.support.waiting import eventually
from turnstream.players.contacts import webhook_refusal
from turnstream.store import keys

NAME = "@everyone *<!here>* [a](b) & co"


def waiting_parcels(host):
    return sum(host.redis.zcard(key) for key in host.redis.scan_iter("*:outbox"))


def test_a_plain_webhook_is_signed_and_tells_each_thing_once(host, endpoint):
    ada, bo, cy = host.players(3)
    secret = endpoint.subscribe(ada)
    assert set(ada.get("/me/channels")["webhook"]) == {"url", "format"}
    table_id = started_table([ada, bo, cy], "showdown")
    becomes(lambda: endpoint.types(ada), ["game_started", "your_turn"])

    call = endpoint.calls_to(ada)[1]
    assert call.json == {
        **ada.get("/me/notifications")["items"][0],
        "player_id": ada.player_id,
        "text": "Ada: It is your turn in Showdown. Also at the table: Bo, Cy.",
        "url": f"https://club.test/tables/{table_id}",
    }
    signed = f"{call.headers['webhook-id']}.{call.headers['webhook-timestamp']}.".encode()
    digest = hmac.digest(base64.b64decode(secret[len("whsec_") :]), signed + call.body, "sha256")
    assert call.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert "cookie" not in map(str.lower, call.headers)

    # Neither a change of seats nor a rebuild repeats a notice.
    pick(cy, table_id)
    cy.post(f"/tables/{table_id}/resign")
    becomes(lambda: host.lengths(keys.feed), 0)
    host.redis.delete(*host.redis.scan_iter("ts:derived:*"))
    eventually(lambda: ("game_started", table_id) in inbox(ada))
    pick(ada, table_id)
    pick(bo, table_id)
    becomes(lambda: endpoint.types(ada), ["game_started", "your_turn", "game_over"])


def test_a_name_can_neither_mention_nor_format(host, endpoint):
    ada, bo = host.player(NAME), host.player("Bo")
    endpoint.subscribe(ada, format="discord")
    endpoint.subscribe(bo, format="slack", language="it")
    link = f"https://club.test/tables/{started_table([ada, bo], 'showdown')}"

    assert eventually(lambda: endpoint.calls_to(ada))[0].json == {
        "content": r"\@everyone \*\<\!here\>\* \[a\]\(b\) \& co\: Your game of Showdown has"
        rf" started\. Also at the table\: Bo\.{chr(10)}<{link}>",
        "allowed_mentions": {"parse": []},
    }
    slack = eventually(lambda: endpoint.calls_to(bo))[0].json
    words, anchor = (block["text"] for block in slack["blocks"])
    assert slack["text"] == "La tua partita a Showdown è iniziata"
    assert words["type"] == "plain_text"
    assert words["text"].endswith("@everyone *&lt;!here&gt;* [a](b) &amp; co.")
    assert anchor == {"type": "mrkdwn", "text": f"<{link}>"}


def test_a_failure_is_tried_again_with_backoff_across_a_restart(host, endpoint):
    ada, bo = host.players(2)
    table_id = started_table([ada, bo], "showdown")
    becomes(lambda: host.lengths(keys.feed) + host.lengths(keys.turns), 0)
    endpoint.subscribe(ada, 500, 307)
    pick(ada, table_id)
    pick(bo, table_id)
    eventually(lambda: "answered 307" in host.output())
    eventually(lambda: len(endpoint.calls_to(ada)) == 2)
    host.restart("notifications")

    becomes(lambda: endpoint.types(ada), ["game_over"] * 3)
    first, second, third = endpoint.calls_to(ada)
    assert second.at - first.at >= 1 and third.at - second.at >= 5
    assert first.headers["webhook-id"] == third.headers["webhook-id"]
    assert not any("elsewhere" in path for path in endpoint.calls)


def test_a_dead_endpoint_delays_nobody_else(host, endpoint):
    ada, bo = host.players(2)
    endpoint.subscribe(ada, *[HANG] * 20)
    endpoint.subscribe(bo)
    for _ in range(6):
        showdown([ada, bo])
    becomes(lambda: endpoint.types(bo).count("game_over"), 6)
    assert 1 <= len(endpoint.calls_to(ada)) < 6
    ada.send("DELETE", "/me/webhook")
    assert ada.get("/me/channels")["webhook"] is None


def test_a_turn_notice_waits_and_only_the_move_cancels_it(tmp_path, endpoint):
    with running_host(tmp_path, webhook_hosts=endpoint.address, notice_delay=3) as host:
        quick, slow = host.players(2)
        for player in (quick, slow):
            endpoint.subscribe(player)
        table_id = started_table([quick, slow], "showdown")
        pick(quick, table_id)
        with slow.socket() as forgotten_tab:
            forgotten_tab.watch(table_id)
            becomes(lambda: endpoint.types(slow), ["game_started", "your_turn"])
        turn = endpoint.calls_to(slow)[1]
        assert turn.at >= turn.json["at"] / 1000 + 3
        becomes(lambda: waiting_parcels(host) + host.lengths(keys.turns), 0)
        assert endpoint.types(quick) == ["game_started"]

        host.restart("notifications", webhook_hosts="hooks.test")
        pick(slow, table_id)
        becomes(lambda: host.output().count("sends webhooks only to hooks.test"), 2)
        assert "game_over" not in endpoint.types(slow) + endpoint.types(quick)


def test_a_host_that_is_not_allowed_is_refused(host):
    ada = host.player()
    error = refusal(ada.send, "PUT", "/me/webhook", json={"url": "https://other.test/1"})
    assert (error.status, error.code) == (422, "webhook_not_allowed")
    assert ada.get("/me/channels") == {"email": None, "webhook": None}


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://hooks.test/a/b?c=d", True),
        ("http://HOOKS.test:8080", True),
        ("https://chat.test/x", True),
        ("http://chat.test/x", False),
        ("https://chat.test:444/x", False),
        ("https://hooks.test:99999/", False),
        ("https://sub.hooks.test/", False),
        ("https://hooks.test.other.test/", False),
        ("https://hooks.test@other.test/", False),
        ("https://hooks.test\\@other.test/", False),
        ("https://other.test#@hooks.test/", False),
        ("https://hooks.test/\r\nx: y", False),
        ("ftp://hooks.test/", False),
    ],
)
def test_which_urls_an_allowed_host_covers(url, allowed):
    assert (webhook_refusal(url, "hooks.test, Chat.test:443") is None) == allowed
