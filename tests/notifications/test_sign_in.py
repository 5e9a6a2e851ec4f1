"""Signing in by a link in a mail."""

import secrets
from itertools import count

import httpx
import msgspec
import pytest

from tests.notifications.receivers import token_in
from tests.support.playing import refusal
from tests.support.showdowns import Host, becomes
from tests.support.waiting import eventually
from turnstream.notifications import addresses
from turnstream.players import records, sign_in_links
from turnstream.store import keys


class Post:
    """The host's mail, as its players use it."""

    def __init__(self, host, mailbox):
        self.host, self.mailbox = host, mailbox
        self._numbers = count()

    def address(self):
        return f"reader{next(self._numbers)}@links.test"

    def _next_letter(self, address, cause):
        before = len(self.mailbox.letters[address])
        cause()
        return self.mailbox.wait_for(address, before + 1)

    def owner(self, address, name="Ada", confirms=True, **more):
        player, body = self.host.player(name), {"address": address, **more}
        letter = self._next_letter(address, lambda: player.send("PUT", "/me/email", json=body))
        if confirms:
            player.send("POST", "/mail/confirm", params={"token": token_in(letter, "confirm")})
        return player

    def ask(self, address, **more):
        body = {"address": address, **more}
        return self.host.client().send("POST", "/mail/sign-in-link", json=body)

    def link(self, address, typed=None, **more):
        letter = self._next_letter(address, lambda: self.ask(typed or address, **more))
        return token_in(letter, "sign-in")

    def spend(self, secret, headers=None, **more):
        url = f"{self.host.url}/api/v1/mail/sign-in"
        return httpx.post(url, json={"secret": secret, **more}, headers=headers)

    def names(self, secret):
        listed = self.host.client().post("/mail/sign-in/players", secret=secret)
        return [player["name"] for player in listed["items"]]

    def whom(self, answer):
        """The id of the player whom an answer's cookie signs in."""
        cookie = answer.headers["set-cookie"].partition(";")[0]
        return httpx.get(f"{self.host.url}/api/v1/me", headers={"cookie": cookie}).json()[
            "player_id"
        ]

    def settle(self):
        """Waits until all that has been asked for is sent or dropped."""
        self.owner(self.address(), confirms=False)
        becomes(lambda: self.host.redis.zcard("ts:{p0}:outbox"), 0)


@pytest.fixture(scope="module")
def post(host, mailbox):
    return Post(host, mailbox)


def test_a_link_signs_in_once_and_again_only_for_a_lost_answer(post, host, mailbox):
    address = post.address()
    ada = post.owner(address, notices=False)
    secret = post.link(address, typed=f" {address.upper()} ", language="it", next="/logs?a=1")
    assert mailbox.subjects(address)[-1] == "Accedi a Turnstream"
    stored = b"".join(key + (host.redis.dump(key) or b"") for key in host.redis.scan_iter())
    assert sign_in_links.id_of(secret).encode() in stored and secret.encode() not in stored
    assert 0 < host.redis.ttl(f"ts:mail:link:{sign_in_links.id_of(secret)}") <= 15 * 60

    assert post.names(secret) == ["Ada"]
    assert post.spend(secret, {"origin": "https://other.test"}).json()["code"] == "cross_site"
    retry_key = secrets.token_hex(16)
    for _ in range(2):
        answer = post.spend(secret, retry_key=retry_key)
        assert answer.json() == {"player_id": ada.player_id, "next": "/logs?a=1"}
        assert post.whom(answer) == ada.player_id
    for other in (None, secrets.token_hex(16)):
        answer = post.spend(secret, retry_key=other)
        assert (answer.json()["code"], answer.cookies) == ("bad_sign_in_link", {})
    assert refusal(post.names, secret).code == "bad_sign_in_link"
    assert secret not in host.output()


def test_the_answer_is_the_same_for_every_address_and_only_a_confirmed_one_gets_mail(post, mailbox):
    known, unconfirmed, unknown = (post.address() for _ in range(3))
    post.owner(known)
    post.owner(unconfirmed, confirms=False)
    answers = [post.ask(one) for one in (known, unconfirmed, unknown, f"x.{known}")]
    assert {(one.status_code, one.text) for one in answers} == {(202, '{"requested":true}')}
    post.settle()
    assert [len(mailbox.letters[one]) for one in (known, unconfirmed, unknown)] == [2, 1, 0]


def test_a_flood_of_requests_sends_few_mails_and_leaves_a_link_that_works(post, mailbox):
    address = post.address()
    ada = post.owner(address)
    assert {post.ask(address, next=f"/{n}").status_code for n in range(20)} == {202}
    post.settle()
    _, *links = mailbox.letters[address]
    assert ["60 minutes" in one.get_content() for one in links] == [False] * 4 + [True]
    assert post.whom(post.spend(token_in(links[-1], "sign-in"))) == ada.player_id
    assert post.whom(post.spend(post.link(address))) == ada.player_id


def test_those_who_share_an_address_choose_and_another_spelling_gets_its_own_link(post, mailbox):
    address = post.address()
    _, bo = post.owner(address), post.owner(address, "Bo")
    cy = post.owner(address.capitalize(), "Cy")
    secret = post.link(address)
    assert post.names(secret) == ["Ada", "Bo"]
    assert post.names(token_in(mailbox.wait_for(address.capitalize(), 2), "sign-in")) == ["Cy"]
    assert post.spend(secret).json()["code"] == "choose_player"
    assert post.spend(secret, player_id=cy.player_id).json()["code"] == "bad_sign_in_link"
    assert post.whom(post.spend(secret, player_id=bo.player_id)) == bo.player_id


def test_a_link_ends_with_its_address_its_player_or_its_time(post, host):
    address = post.address()
    ada, bo, cy = (post.owner(address, name) for name in ("Ada", "Bo", "Cy"))
    secret = post.link(address)
    ada.send("DELETE", "/me/email")
    ada.send("PUT", "/me/email", json={"address": address})
    bo.send("DELETE", "/me")
    assert post.names(secret) == ["Cy"]
    becomes(lambda: host.redis.zmscore(addresses.INDEX, [ada.player_id, bo.player_id]), [None] * 2)
    host.redis.hset(keys.player(cy.player_id), records.BANNED, 1)
    assert post.spend(secret).json()["code"] == "banned"
    host.redis.pexpire(f"ts:mail:link:{sign_in_links.id_of(secret)}", 1)
    eventually(lambda: post.spend(secret).json()["code"] == "bad_sign_in_link")


def test_a_restored_address_of_the_first_release_signs_in_and_no_link_is_restored(
    post, host, mailbox, tmp_path, redis_url
):
    ada, address = host.player(), post.address()
    as_stored = {"address": address, "language": "en", "key": b"k" * 32, "asked_at": 1}
    email = msgspec.msgpack.encode(as_stored | {"confirmed": True})
    host.redis.hset(keys.player(ada.player_id), "email", email)
    post.owner(other := post.address())
    earlier = post.link(other)
    assert host.run("backup", tmp_path / "backup").returncode == 0

    settings = {name: host.settings[name] for name in ("smtp_url", "mail_from", "public_url")}
    with Host(tmp_path, redis_url, **settings) as new:
        assert new.run("restore", tmp_path / "backup").returncode == 0
        new.add("gateway"), new.add("sessions"), new.add("notifications")
        new.add_game("showdown")
        post = Post(new, mailbox)
        assert post.spend(earlier).json()["code"] == "bad_sign_in_link"
        assert post.whom(post.spend(post.link(address))) == ada.player_id


def test_a_link_can_lead_only_to_a_page_of_this_host(post):
    outside = ["", "//other.test", "/\\other.test", "https://other.test", "/../x", "/%2e%2e/x"]
    for page in [*outside, "/#token=p1.x", "/me?a#token=p1.x", "/me\n", "?a"]:
        assert refusal(post.ask, "ada@links.test", next=page).code == "bad_next", page
    assert refusal(post.ask, "ada").code == "bad_address"
