import httpx
import pytest

from tests.notifications.receivers import token_in
from tests.support.playing import refusal, started_table
from tests.support.showdowns import becomes, pick, showdown
from tests.support.waiting import eventually
from turnstream.notifications.sender import base_url
from turnstream.runtime.settings import ServerSettings


def ask(player, address, **more):
    return player.send("PUT", "/me/email", json={"address": address, **more}).json()


def follow(host, page, token):
    return host.client().send("POST", f"/mail/{page}", params={"token": token}).json()


def confirmed(host, mailbox, player, **more):
    address = f"{player.player_id}@mail.test"
    ask(player, address, **more)
    follow(host, "confirm", token_in(mailbox.wait_for(address, 1), "confirm"))
    return address


def test_only_a_confirmed_address_is_told_of_games_in_its_language(host, mailbox):
    ada, bo = host.player("Zoë <b>"), host.player("Bcc: x@mail.test")
    assert ask(bo, "bo@mail.test") == {"address": "bo@mail.test", "confirmed": False}
    assert "Bcc" not in mailbox.wait_for("bo@mail.test", 1).as_string()
    address = confirmed(host, mailbox, ada, language="it")
    assert ada.get("/me/channels")["email"] == {"address": address, "confirmed": True}

    table_id = started_table([ada, bo], "showdown")
    letter = mailbox.wait_for(address, 3)
    assert letter["From"] == "The Club <games@club.test>"
    assert letter.get_content_type() == "text/plain" and "Bcc" not in letter
    assert letter.get_content().splitlines()[:3] == [
        "Zoë <b>: Tocca a te in Showdown. Al tavolo con te: Bcc: x@mail.test.",
        "",
        f"https://club.test/tables/{table_id}#from=mail",
    ]
    pick(ada, table_id)
    pick(bo, table_id)
    mailbox.wait_for(address, 4)
    assert mailbox.subjects(address) == [
        "Conferma il tuo indirizzo per Turnstream",
        "La tua partita a Showdown è iniziata (con Bcc: x@mail.test)",
        "Tocca a te in Showdown (con Bcc: x@mail.test)",
        "La tua partita a Showdown è finita (con Bcc: x@mail.test)",
    ]
    assert mailbox.subjects("bo@mail.test") == ["Confirm your address for Turnstream"]


def test_a_subject_has_the_time_left_and_a_name_in_it_stays_as_written(host, mailbox):
    name = "=?utf-8?q?Ada?="
    ada, bo = host.player("Ada"), host.player(name)
    address = confirmed(host, mailbox, ada)
    started_table([ada, bo], "showdown", clock_seconds=3 * 3600 + 600)
    subject = mailbox.wait_for(address, 3)["Subject"].replace("\N{ZERO WIDTH SPACE}", "")
    assert subject == f"It is your turn in Showdown (with {name}; 3 hours left)"


def test_one_click_stops_notices_and_merely_opening_the_link_does_not(host, mailbox):
    ada, bo = host.players(2)
    address = confirmed(host, mailbox, ada)
    showdown([ada, bo])
    letter = mailbox.wait_for(address, 2)
    token = token_in(letter, "unsubscribe")
    path = f"/api/v1/mail/unsubscribe?token={token}&keep_address=true"
    assert f"List-Unsubscribe: <https://club.test{path}>\r\n".encode() in mailbox.raw[address]

    assert httpx.get(host.url + path).headers["location"] == f"/mail/unsubscribe#{token}"
    confirmed_address = {"address": address, "confirmed": True}
    assert ada.get("/me/channels")["email"] == confirmed_address
    name, value = letter["List-Unsubscribe-Post"].split("=")
    for _ in range(2):
        assert httpx.post(host.url + path, data={name: value}).status_code == 200
        assert ada.get("/me/channels")["email"] == confirmed_address | {"notices": False}

    # Bo's mail shows that the table's notices have been sent.
    other = confirmed(host, mailbox, bo)
    started_table([ada, bo], "showdown", clock_seconds=7200)
    mailbox.wait_for(other, 3)
    assert not any("left" in subject for subject in mailbox.subjects(address))
    assert ask(ada, address) == confirmed_address
    follow(host, "unsubscribe", token)
    assert ada.get("/me/channels")["email"] is None


def test_a_link_serves_one_purpose_and_one_address(host, mailbox):
    ada = host.player()
    ask(ada, "first@mail.test")
    token = token_in(mailbox.wait_for("first@mail.test", 1), "confirm")
    assert refusal(follow, host, "unsubscribe", token).code == "bad_link"
    ask(ada, "second@mail.test")
    for wrong in (token, token[:-1], ada.player_id, "é", f"{ada.player_id}.é"):
        assert refusal(follow, host, "confirm", wrong).code == "bad_link"
    assert ada.get("/me/channels")["email"] == {"address": "second@mail.test", "confirmed": False}
    ada.send("DELETE", "/me/email")
    assert refusal(follow, host, "confirm", token).code == "bad_link"


def test_confirmations_are_limited_by_player_and_by_mailbox(host):
    ada = host.player()
    for number in range(5):
        ask(ada, f"ada{number}@mail.test")
        ask(host.player(), f"Cy+{number}@mail.test")
    for player, address in ((ada, "ada5@mail.test"), (host.player(), "c.y@MAIL.test")):
        error = refusal(ask, player, address)
        assert (error.status, error.code) == (429, "too_many_mails")
    assert ada.get("/me/channels")["email"]["address"] == "ada4@mail.test"


@pytest.mark.parametrize(
    "address",
    ["", "ada", "a@b", "a@b.test\r\nBcc: c@d.test", "a@b.test, c@d.test", "A <a@b.test>", "é@b.it"],
)
def test_anything_but_one_plain_address_is_refused(host, address):
    assert refusal(ask, host.player(), address).code == "bad_address"


def test_a_busy_mail_server_is_tried_again_and_an_unknown_address_is_not(host, mailbox):
    ada, bo = host.players(2)
    mailbox.refusals["busy@mail.test"] = ["451 later"]
    mailbox.refusals["nobody@mail.test"] = ["550 no such user"]
    ask(bo, "nobody@mail.test")
    ask(ada, "busy@mail.test")
    mailbox.wait_for("busy@mail.test", 1)
    eventually(lambda: "the address was refused with 550" in host.output())
    assert mailbox.letters["nobody@mail.test"] == []
    assert "@mail.test" not in host.output()


def test_a_player_sees_that_their_confirmation_has_not_gone_out(host, mailbox):
    ada = host.player()

    def trouble():
        return ada.get("/me/channels")["email"].get("trouble")

    mailbox.rejections["spam@mail.test"] = ["554 spam@mail.test is not wanted"]
    ask(ada, "spam@mail.test")
    becomes(trouble, "undeliverable")
    assert "spam@mail.test" not in host.output()
    mailbox.rejections["slow@mail.test"] = ["451 later"] * 8
    ask(ada, "slow@mail.test")
    becomes(trouble, "delayed")
    mailbox.rejections["slow@mail.test"].clear()
    mailbox.wait_for("slow@mail.test", 1)
    becomes(trouble, None)
    assert mailbox.letters["spam@mail.test"] == []


def test_erasing_a_player_removes_their_address_and_webhook(host, mailbox, endpoint):
    ada = host.player()
    address = confirmed(host, mailbox, ada)
    endpoint.subscribe(ada)

    def holders():
        hashes = host.redis.scan_iter(_type="hash")
        stored = b"".join(value for key in hashes for value in host.redis.hvals(key))
        return address.encode() in stored, f"/{ada.player_id}".encode() in stored

    assert holders() == (True, True)
    ada.send("DELETE", "/me")
    becomes(holders, (False, False))


def test_a_host_with_no_mail_or_webhooks_says_so(host):
    plain = host.add("gateway", smtp_url=None, webhook_hosts="")
    host.wait_until_ready(plain.url)
    ada = host.player(url=plain.url)
    assert refusal(ask, ada, "ada@mail.test").code == "mail_off"
    error = refusal(ada.send, "PUT", "/me/webhook", json={"url": "https://hooks.test/1"})
    assert error.detail == "this host sends no webhooks"


def test_links_fall_back_on_the_host_and_port():
    assert base_url(ServerSettings(host="0.0.0.0", port=81)) == "http://127.0.0.1:81"
    assert base_url(ServerSettings(host="::1")) == "http://[::1]:8000"
