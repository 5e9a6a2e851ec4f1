"""Web Push, on a host that has nothing set up but the name of the tests' own push service."""

import subprocess
import sys

import httpx
import pytest

from tests.notifications.push_service import PushService, Subscription, verified_claims
from tests.support.playing import refusal, started_table
from tests.support.redis import running_redis
from tests.support.showdowns import Host, becomes, inbox, pick, running_host, showdown
from tests.support.waiting import eventually
from turnstream.players import pushes
from turnstream.runtime.settings import ServerSettings
from turnstream.store import keys


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with PushService(tmp_path_factory.mktemp("push")) as service:
        yield service


def pushing_host(directory, service):
    return running_host(directory, ["projections"], push_hosts=service.address, notice_delay=0)


def start_notifications(host, service):
    host.variables["SSL_CERT_FILE"] = service.authority
    host.add("notifications")


@pytest.fixture(scope="module")
def host(tmp_path_factory, service):
    with pushing_host(tmp_path_factory.mktemp("host"), service) as host:
        start_notifications(host, service)
        yield host


class Browser:
    def __init__(self, host, player):
        self._host, self._cookie = host, ""
        self.sign_in(player)

    def send(self, method, path, headers=None, **more):
        own = {"origin": self._host.url, "cookie": self._cookie, **(headers or {})}
        return httpx.request(
            method, f"{self._host.url}/api/v1{path}", headers=own, verify=False, **more
        )

    def sign_in(self, player):
        answer = self.send("POST", "/session", {"authorization": f"Bearer {player.token}"})
        self._cookie = answer.headers["set-cookie"].partition(";")[0]

    def subscribe(self, service, *answers, **more):
        subscription = Subscription(service, *answers)
        self.send("PUT", "/me/push", json=subscription.json | more).raise_for_status()
        return subscription

    @property
    def endpoint(self):
        return self.send("GET", "/me/push").json()["endpoint"]


def key_of(player):
    return player.post("/me/push/key")["key"]


def test_a_host_does_nothing_until_the_first_subscription_which_then_outlives_a_restore(
    tmp_path, service
):
    with pushing_host(tmp_path / "old", service) as host:
        start_notifications(host, service)
        ada, bo = host.players(2)
        earlier = started_table([ada, bo], "showdown")
        eventually(lambda: ("game_started", earlier) in inbox(ada))
        becomes(lambda: host.lengths(keys.turns), 0)
        assert list(host.redis.scan_iter("ts:*outbox*")) == []

        phone, key = Browser(host, ada).subscribe(service), key_of(ada)
        pick(ada, earlier)
        pick(bo, earlier)
        assert [one["title"] for one in phone.wait_for(1, key)] == ["Your game of Showdown is over"]
        assert host.run("backup", tmp_path / "backup").returncode == 0
        assert "PRIVATE" not in host.output() + str(ada.get("/me/data")) + str(ada.get("/host"))

    settings = {"push_hosts": service.address, "notice_delay": 0}
    with running_redis(tmp_path / "redis") as url, Host(tmp_path / "new", url, **settings) as new:
        assert new.run("restore", tmp_path / "backup").returncode == 0
        new.add("gateway"), new.add("sessions"), start_notifications(new, service)
        new.add_game("showdown")
        table_id = started_table([new.client(ada.token), new.client(bo.token)], "showdown")
        assert phone.wait_for(2, key)[1]["path"] == f"/tables/{table_id}"


def test_no_library_for_sending_is_loaded_before_it_is_needed():
    program = (
        "import sys, turnstream.notifications.service, turnstream.gateway.service;"
        "print(*{'httpx', 'aiosmtplib', 'webpush', 'jwt'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_each_device_gets_a_signed_and_encrypted_push_in_its_language(host, service):
    ada, bo = host.player("Ada"), host.player("Zoë")
    browser = Browser(host, ada)
    replaced = browser.subscribe(service, language="it")
    phone, laptop = browser.subscribe(service), Browser(host, ada).subscribe(service)
    table_id = started_table([ada, bo], "showdown", clock_seconds=3 * 3600 + 600)

    _, turn = phone.wait_for(2, key_of(ada))
    assert turn == {
        "id": ada.get("/me/notifications")["items"][0]["id"],
        "title": "Tocca a te in Showdown",
        "body": "con Zoë · restano 3 ore",
        "tag": table_id,
        "path": f"/tables/{table_id}",
    }
    assert laptop.wait_for(2, key_of(bo))[1]["title"] == "It is your turn in Showdown"
    start, turn = (call.headers for call in phone.calls)
    assert (start["urgency"], turn["urgency"]) == ("normal", "high")
    assert 3 * 3600 < int(turn["ttl"]) <= 3 * 3600 + 600
    assert start["topic"] == turn["topic"] and len(turn["topic"]) == 32
    assert table_id not in str(turn)
    assert verified_claims(phone.calls[0], key_of(ada))["sub"] == "mailto:postmaster@127.0.0.1"
    assert replaced.calls == []
    listed = ada.get("/me/data")["pushes"]
    assert sorted(one["language"] for one in listed) == ["en", "it"]
    assert phone.json["keys"]["auth"] not in str(listed)


def test_a_subscription_ends_with_its_device_its_player_or_at_the_services_word(host, service):
    ada, bo, cy = host.players(3)
    browsers = [Browser(host, ada) for _ in range(6)]
    stopped, signed_out, handed_over = (one.subscribe(service) for one in browsers[:3])
    unknown, gone = browsers[3].subscribe(service, 404), browsers[4].subscribe(service, 410)
    redirected = browsers[5].subscribe(service, 307)
    browsers[0].send("DELETE", "/me/push")
    browsers[1].send("DELETE", "/session")
    browsers[2].sign_in(cy)
    assert browsers[2].endpoint is None
    showdown([ada, bo])

    def stored():
        return [name for name in host.redis.hkeys(keys.player(ada.player_id)) if b"push" in name]

    eventually(lambda: len(stored()) == 1)
    redirected.wait_for(2, key_of(ada))
    assert browsers[5].endpoint == redirected.json["endpoint"]
    assert not any(path.endswith("elsewhere") for path in service.calls)
    assert [len(one.calls) for one in (stopped, signed_out, handed_over)] == [0, 0, 0]
    assert [len(one.calls) for one in (unknown, gone)] == [1, 1]
    assert service.address not in host.output()
    ada.send("DELETE", "/me")
    assert stored() == []


def test_a_subscription_that_cannot_work_is_refused(host, service):
    ada, good = host.player(), Subscription(service).json
    browser = Browser(host, ada)

    def code(**changes):
        return browser.send("PUT", "/me/push", json=good | changes).json()["code"]

    assert code(endpoint=good["endpoint"].replace("https", "http")) == "push_not_allowed"
    assert code(keys=good["keys"] | {"p256dh": "B" + "A" * 86}) == "malformed"
    assert code(keys=good["keys"] | {"auth": "short"}) == "malformed"
    assert browser.endpoint is None
    assert refusal(ada.send, "PUT", "/me/push", json=good).code == "not_a_device"

    off = host.add("gateway", push_hosts="off")
    host.wait_until_ready(off.url)
    ada = host.client(ada.token, off.url)
    assert not ada.get("/me/push")["available"]
    assert refusal(key_of, ada).code == "push_off"


@pytest.mark.parametrize(
    ("endpoint", "allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com:443/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2bb", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.other.test/a", False),
        ("https://fcm.googleapis.com@other.test/a", False),
        ("https://other.test/.push.apple.com/a", False),
        ("https://other.test\\.push.apple.com/a", False),
        ("https://notpush.apple.com/a", False),
    ],
)
def test_by_default_only_the_known_services_are_allowed(endpoint, allowed):
    assert (pushes.refusal(endpoint, ServerSettings().push_hosts) is None) is allowed
