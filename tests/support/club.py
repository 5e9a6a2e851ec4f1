"""A members-only host with mail and an OpenID Connect provider, under a path behind nginx."""

from contextlib import ExitStack, contextmanager

from tests.notifications.receivers import Mailbox
from tests.support import lab
from tests.support.nginx import nginx
from tests.support.provider import CLIENT, Provider
from tests.support.system import System
from tests.support.waiting import free_port

NAME = "Gatto <Nero> & Co"
ABOUT = """# House rules

Be *kind*. <script>alert("unkind")</script> Perché sì.

- [A link](https://example.org/privacy)
- [No link](javascript:alert(1))
"""


@contextmanager
def running_club(directory):
    """Gives a `System` whose `url` is the public one.

    It also has `mailbox`, `issuer`, `gateway_url`, and the code of an `invitation` for many.
    """
    with ExitStack() as stack:
        port = free_port()
        (about := directory / "about.md").write_text(ABOUT, "utf-8-sig", newline="\r\n")
        mailbox = stack.enter_context(Mailbox())
        provider = stack.enter_context(Provider())
        settings = {
            "public_url": f"http://127.0.0.1:{port}/games",
            "trusted_proxies": "127.0.0.1",
            "members_only": "true",
            "host_name": NAME,
            "about": about,
            "smtp_url": mailbox.url,
            "mail_from": "club@example.org",
            "notice_delay": 0,
            "shortest_clock": 1,
            "oidc_issuer": provider.url,
            "oidc_client_id": CLIENT[0],
            "oidc_client_secret": CLIENT[1],
            "oidc_name": "Town ID",
        }
        club = stack.enter_context(System(directory, lab.install(directory / "games"), **settings))
        club.up()
        stack.enter_context(nginx(directory / "nginx", port, club.port))
        club.gateway_url, club.url = club.url, settings["public_url"]
        club.mailbox, club.issuer = mailbox, settings["oidc_issuer"]
        link = club.run("players", "invite", "--uses", 1000).stdout.strip()
        club.invitation = link.removeprefix(f"{club.url}/#invite=")
        club.member = lambda name="Ada": club.client().sign_up(name, club.invitation)
        yield club
