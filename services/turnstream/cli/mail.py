"""`test-mail`."""

import asyncio
import sys
from typing import Annotated

from cyclopts import Parameter

from turnstream.contracts.notices import Language
from turnstream.engine.errors import BadInput, printable
from turnstream.runtime.settings import ServerSettings


def send_test_mail(
    address: str,
    /,
    *,
    smtp_url: Annotated[str, Parameter(env_var="TURNSTREAM_SMTP_URL")],
    mail_from: Annotated[str, Parameter(env_var="TURNSTREAM_MAIL_FROM")],
    host_name: Annotated[str, Parameter(env_var="TURNSTREAM_HOST_NAME")] = ServerSettings.host_name,
    language: Language = "en",
) -> int:
    """Send one mail as the server would, and say why if that fails.

    Parameters
    ----------
    address
        Where to send it.
    smtp_url
        The mail server, as for `up`.
    mail_from
        The sender, as for `up`.
    host_name
        What this host is called, as for `up`.
    language
        The language of the mail.
    """
    # Imported here, since the list of commands loads this module too.
    from turnstream.notifications.mail import Mailer
    from turnstream.notifications.smtp import MailNotTaken
    from turnstream.players.contacts import is_address

    if not is_address(address):
        raise BadInput(f"an address must look like name@example.org, got {address}")
    mailer = Mailer(smtp_url, mail_from, "", host_name)
    try:
        reply = asyncio.run(mailer.send_test(address, language))
    except MailNotTaken as failure:
        said = f". The server said: {failure.reply}" if failure.reply else ""
        print(_one_line(f"turnstream: the mail was not sent: {failure}{said}"), file=sys.stderr)
        return 1
    server = mailer.server
    print(_one_line(f"{server.name} (tls={server.tls_mode}) took the mail for {address}: {reply}"))
    print("If it does not arrive, look in the spam folder, and then in that server's log.")
    return 0


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
