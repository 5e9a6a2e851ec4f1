"""Writing mail, and handing it to the host's SMTP server."""

import asyncio
import hashlib
from email import policy
from email.message import EmailMessage
from email.utils import formataddr, formatdate, parseaddr
from urllib.parse import unquote, urlsplit

import aiosmtplib

from turnstream.contracts.notices import Email
from turnstream.engine.errors import BadInput
from turnstream.notifications.failure import NotDelivered
from turnstream.notifications.wording import TEXTS, Message
from turnstream.players.contacts import is_address, link_token

_TIMEOUT_SECONDS = 10
_CONNECTIONS = 8
# Folded at 78 columns, List-Unsubscribe would become encoded words, which no program follows.
_UNFOLDED = policy.SMTP.clone(max_line_length=998)


class Mailer:
    def __init__(self, smtp_url: str, mail_from: str | None, base_url: str) -> None:
        """Raises `BadInput`."""
        try:
            self._server = urlsplit(smtp_url)
            self._port = self._server.port or {"smtp": 25, "smtps": 465}.get(self._server.scheme)
            if self._server.scheme not in ("smtp", "smtps") or not self._server.hostname:
                raise ValueError
        except ValueError:
            raise BadInput(
                "--smtp-url must look like smtp[s]://[USER:PASSWORD@]HOST[:PORT]"
            ) from None
        name, self._sender = parseaddr(mail_from or "")
        if not is_address(self._sender):
            raise BadInput("--smtp-url needs --mail-from, an address such as games@example.org")
        self._from = formataddr((name or "Turnstream", self._sender))
        self._base_url = base_url
        self._connections = asyncio.Semaphore(_CONNECTIONS)

    async def ask_to_confirm(self, player_id: str, email: Email) -> None:
        """The address may be anyone's, so this mail holds nothing that the player has written."""
        texts = TEXTS[email.language]
        link = f"{self._base_url}/mail/confirm#{link_token(player_id, email, 'confirm')}"
        body = texts["confirm"].format(host=self._base_url, link=link)
        occasion = f"{player_id} {email.asked_at}"
        await self._send(self._letter(email, texts["confirm_subject"], body, occasion), email)

    async def tell(self, message: Message, email: Email) -> None:
        language, token = email.language, link_token(message.player_id, email, "unsubscribe")
        page = f"{self._base_url}/mail/unsubscribe#{token}"
        footer = TEXTS[language]["unsubscribe"].format(link=page)
        body = f"{message.text(language)}\n\n{message.link}\n\n-- \n{footer}"
        occasion = f"{message.player_id} {message.notice.id}"
        letter = self._letter(email, message.subject(language), body, occasion)
        letter["List-Unsubscribe"] = f"<{self._base_url}/api/v1/mail/unsubscribe?token={token}>"
        letter["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        await self._send(letter, email)

    def _letter(self, email: Email, subject: str, body: str, occasion: str) -> EmailMessage:
        letter = EmailMessage()
        letter["From"], letter["To"], letter["Subject"] = self._from, email.address, subject
        letter["Date"] = formatdate(usegmt=True)
        # The same on every try, so that a mail program can drop a repeat.
        digest = hashlib.sha256(occasion.encode()).hexdigest()[:32]
        letter["Message-ID"] = f"<{digest}@{self._sender.partition('@')[2]}>"
        letter["Auto-Submitted"] = "auto-generated"
        letter.set_content(body, cte="quoted-printable")
        letter["Content-Language"] = email.language
        return letter

    async def _send(self, letter: EmailMessage, email: Email) -> None:
        server, encrypted = self._server, self._server.scheme == "smtps"
        try:
            async with self._connections:
                await aiosmtplib.send(
                    letter.as_bytes(policy=_UNFOLDED),
                    sender=self._sender,
                    recipients=[email.address],
                    hostname=server.hostname,
                    port=self._port,
                    username=unquote(server.username) if server.username else None,
                    password=unquote(server.password) if server.password else None,
                    use_tls=encrypted,
                    # A password never travels in the clear. Without one, STARTTLS if offered.
                    start_tls=True if server.password and not encrypted else None,
                    timeout=_TIMEOUT_SECONDS,
                )
        except aiosmtplib.SMTPRecipientsRefused as error:
            code = error.recipients[0].code
            raise NotDelivered(f"the address was refused with {code}", code >= 500) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise NotDelivered(repr(error).replace(email.address, "…")) from None
