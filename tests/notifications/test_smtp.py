"""How mail is written, and how it is handed to a server."""

import re
from email import message_from_bytes, policy
from email.header import decode_header, make_header

import pytest
from aiosmtpd.smtp import AuthResult

from tests.notifications.receivers import Mailbox, certified
from tests.support.waiting import free_port
from turnstream.cli import main
from turnstream.engine.errors import BadInput
from turnstream.notifications.letters import Letter, Letterhead
from turnstream.notifications.mail import Mailer
from turnstream.notifications.smtp import MailNotTaken, SmtpServer

ADA = "ada@mail.test"
LOGIN = "club:p%40ss@"


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize(
    ("url", "offers", "trusted", "outcome"),
    [
        # The first is Debian's Postfix as it is installed.
        ("smtp://HOST", "tls_context", False, "encrypted"),
        ("smtp://HOST", None, False, "clear"),
        ("smtp://HOST?tls=offered", "tls_context", False, "not trusted"),
        ("smtp://HOST?tls=offered", None, False, "clear"),
        ("smtp://HOST?tls=verified", None, True, "offers no STARTTLS"),
        ("smtp://HOST?tls=off", "tls_context", True, "clear"),
        (f"smtp://{LOGIN}HOST", "tls_context", True, "encrypted"),
        (f"smtp://{LOGIN}HOST", "tls_context", False, "not trusted"),
        (f"smtp://{LOGIN}HOST", None, True, "offers no STARTTLS"),
        (f"smtp://{LOGIN}HOST?tls=unverified", "tls_context", False, "encrypted"),
        (f"smtp://{LOGIN}HOST?tls=unverified", None, False, "offers no STARTTLS"),
        (f"smtp://{LOGIN}HOST?tls=off", None, False, "clear"),
        (f"smtps://{LOGIN}HOST", "ssl_context", True, "encrypted"),
        (f"smtps://{LOGIN}HOST", "ssl_context", False, "not trusted"),
        (f"smtps://{LOGIN}HOST?tls=unverified", "ssl_context", False, "encrypted"),
        ("smtps://HOST", None, True, "ports 25 and 587 take smtp://"),
    ],
)
async def test_the_url_says_how_strict_tls_is(tmp_path, monkeypatch, url, offers, trusted, outcome):
    (context, authority), logins = certified(tmp_path), []
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", authority)

    def authenticator(*details):
        logins.append(tuple(details[-1]))
        return AuthResult(success=True)

    options, arrives = {offers: context} if offers else {}, outcome in ("encrypted", "clear")
    with Mailbox(authenticator=authenticator, auth_require_tls=False, **options) as mailbox:
        server = SmtpServer(url.replace("HOST", mailbox.url.removeprefix("smtp://")))
        sending = server.send(b"Subject: Hello\r\n\r\n", "games@club.test", ADA)
        if arrives:
            await sending
        else:
            with pytest.raises(MailNotTaken, match=outcome):
                await sending
    assert mailbox.encrypted == ({ADA: outcome == "encrypted"} if arrives else {})
    assert logins == ([(b"club", b"p@ss")] if arrives and LOGIN in url else [])


@pytest.mark.parametrize(
    ("url", "mode"),
    [
        ("smtp://localhost", "optional"),
        ("smtp://[::1]:2525", "optional"),
        ("smtp://localhost.mail.test", "offered"),
        ("smtp://club:secret@localhost", "verified"),
    ],
)
def test_only_this_machines_server_may_have_any_certificate_by_default(url, mode):
    assert SmtpServer(url).tls_mode == mode


@pytest.mark.parametrize(
    ("url", "sender", "flag"),
    [
        ("mail.test", "a@b.test", "--smtp-url must"),
        ("smtp://user:secret@mail.test:x", "a@b.test", "--smtp-url must"),
        ("smtp://user:secret@mail.test?tls=no", "a@b.test", r"\?tls=verified\|"),
        ("smtps://mail.test?tls=off", "a@b.test", r"\?tls=verified\|unverified$"),
        ("smtp://mail.test", None, "needs --mail-from"),
        ("smtp://mail.test", "The Club <games>", "needs --mail-from"),
    ],
)
def test_bad_mail_settings_are_named(url, sender, flag):
    with pytest.raises(BadInput, match=flag) as caught:
        Mailer(url, sender, "https://club.test")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(("reply", "final"), [("554 no", True), ("451 later", False)])
async def test_only_a_5xx_after_data_is_final(mailbox, reply, final):
    mailbox.rejections[ADA] = [reply]
    with pytest.raises(MailNotTaken, match="the message was refused") as caught:
        await SmtpServer(mailbox.url).send(b"\r\n", "games@club.test", ADA)
    assert caught.value.final is final


@pytest.mark.parametrize(
    "subject",
    [
        "La tua partita a In the Year of the Dragon è iniziata (con Zoë, Niccolò; restano 23 ore)",
        "È" + "è" * 200,
        "龍年 🐉 " * 30 + "end",
        "It is your turn in BUILD! (with " + "Bartholomew, " * 12 + "Bo)",
        "=?utf-8?q?Ada?=",
    ],
)
def test_a_subject_is_folded_within_the_limits_and_reads_as_written(subject):
    link = "https://club.test/" + "x" * 120
    raw = Letterhead("a@club.test", "Club").write(Letter(ADA, "it", subject, "È qui.", "1", link))
    lines = raw.partition(b"\r\n\r\n")[0].decode("ascii").split("\r\n")
    assert [line for line in lines if len(line) > 76] == [f"List-Unsubscribe: <{link}>"]
    assert all(len(word) <= 75 for word in re.findall(rb"=\?\S+\?=", raw))
    letter = message_from_bytes(raw, policy=policy.default)
    assert (letter["Subject"], letter.get_content()) == (subject, "È qui.\r\n")


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ('"Città, Società" <games@club.test>', "Città, Società"),
        ("Città, Società <games@club.test>", "Città, Società"),
        ('"Smith, \\"Jo\\" & Co." <games@club.test>', 'Smith, "Jo" & Co.'),
        ("Società, " * 12 + "Forlì <games@club.test>", "Società, " * 12 + "Forlì"),
        ("games@club.test (The Club)", "The Club"),
        ("games@club.test", "Caffè, Bcc: x"),
    ],
)
def test_a_senders_name_stays_one_name(given, name):
    raw = Letterhead(given, "Caffè,\nBcc: x").write(Letter(ADA, "en", "Hello", "", "1"))
    (sender,) = message_from_bytes(raw, policy=policy.default)["From"].addresses
    assert sender.addr_spec == "games@club.test"
    assert all(len(word) <= 75 for word in re.findall(rb"=\?\S+\?=", raw))
    # The newer parser puts a space between the encoded words of a long name, against RFC 2047.
    decoded = str(make_header(decode_header(message_from_bytes(raw)["From"])))
    assert sender.display_name == name or decoded == f"{name} <games@club.test>"


def test_the_command_sends_a_mail_or_names_the_cause(mailbox, capsys, monkeypatch):
    monkeypatch.setenv("TURNSTREAM_MAIL_FROM", "games@club.test")
    monkeypatch.setenv("TURNSTREAM_HOST_NAME", "The Club")

    def run(address, url=mailbox.url):
        return main(["test-mail", address, "--smtp-url", url]), "".join(capsys.readouterr())

    status, said = run("operator@mail.test")
    assert (status, "took the mail for operator@mail.test" in said) == (0, True)
    (letter,) = mailbox.letters["operator@mail.test"]
    assert letter["From"] == "The Club <games@club.test>"
    assert letter["Subject"] == "A test mail from The Club"

    mailbox.refusals["typo@mail.test"] = ["550 no such \x1b[2Juser"]
    status, said = run("typo@mail.test")
    assert status == 1 and "the address was refused with 550. The server said: no such" in said
    assert "\x1b" not in said
    port = free_port()
    status, said = run(ADA, f"smtp://club:secret@127.0.0.1:{port}")
    assert status == 1 and f"127.0.0.1:{port} failed" in said and "secret" not in said
    assert run("operator")[0] == 2
