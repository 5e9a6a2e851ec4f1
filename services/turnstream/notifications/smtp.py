"""The host's SMTP server: what its URL says, and handing a mail to it."""

import asyncio
import ipaddress
import ssl
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import aiosmtplib

from turnstream.engine.errors import BadInput
from turnstream.notifications.failure import NotDelivered

_TIMEOUT_SECONDS = 10
_CONNECTIONS = 8
_PORTS = {"smtp": 25, "smtps": 465}
_FIRST_PERMANENT_CODE = 500


class Strictness(NamedTuple):
    start_tls: bool | None
    """None means that STARTTLS is used if the server offers it."""
    checks_certificate: bool


_TLS_MODES = {
    "verified": Strictness(start_tls=True, checks_certificate=True),
    "unverified": Strictness(start_tls=True, checks_certificate=False),
    "offered": Strictness(start_tls=None, checks_certificate=True),
    "optional": Strictness(start_tls=None, checks_certificate=False),
    "off": Strictness(start_tls=False, checks_certificate=False),
}


class MailNotTaken(NotDelivered):
    def __init__(self, cause: str, reply: str = "", final: bool = False) -> None:
        super().__init__(cause, final)
        self.reply = reply
        """The server's own words. They can quote the address, so they are never logged."""


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _tls_mode(url: SplitResult) -> str:
    """Raises `BadInput`."""
    allowed = ["verified", "unverified"] if url.scheme == "smtps" else list(_TLS_MODES)
    if url.query in [f"tls={mode}" for mode in allowed]:
        return url.query.removeprefix("tls=")
    if url.query:
        raise BadInput(f"--smtp-url must end with the server, or with ?tls={'|'.join(allowed)}")
    if url.scheme == "smtps" or url.username or url.password:
        return "verified"
    # A machine's own mail server usually has a self-signed certificate, and nobody is in between.
    return "optional" if _is_this_machine(url.hostname or "") else "offered"


class SmtpServer:
    def __init__(self, url: str) -> None:
        """Raises `BadInput`."""
        try:
            self._url = urlsplit(url)
            self._port = self._url.port or _PORTS.get(self._url.scheme)
            if self._url.scheme not in _PORTS or not self._url.hostname:
                raise ValueError
        except ValueError:
            raise BadInput(
                "--smtp-url must look like smtp[s]://[USER:PASSWORD@]HOST[:PORT][?tls=MODE]"
            ) from None
        self.tls_mode = _tls_mode(self._url)
        self.name = f"{self._url.hostname}:{self._port}"
        self._connections = asyncio.Semaphore(_CONNECTIONS)

    async def send(self, letter: bytes, sender: str, address: str) -> str:
        """Returns the words with which the server took the mail. Raises `MailNotTaken`."""
        url, strictness = self._url, _TLS_MODES[self.tls_mode]
        try:
            async with self._connections:
                _, reply = await aiosmtplib.send(
                    letter,
                    sender=sender,
                    recipients=[address],
                    hostname=url.hostname,
                    port=self._port,
                    username=unquote(url.username) if url.username else None,
                    password=unquote(url.password) if url.password else None,
                    use_tls=url.scheme == "smtps",
                    start_tls=url.scheme == "smtp" and strictness.start_tls,
                    validate_certs=strictness.checks_certificate,
                    timeout=_TIMEOUT_SECONDS,
                )
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise _refusal(error.recipients[0]) from None
        except aiosmtplib.SMTPResponseException as error:
            raise _refusal(error) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise MailNotTaken(self._why_unreachable(error)) from None
        return reply

    def _why_unreachable(self, error: Exception) -> str:
        cause = error.__cause__ or error
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"the certificate of {self.name} is not trusted ({cause.verify_message}); "
                "to accept any certificate, end --smtp-url with ?tls=unverified"
            )
        if isinstance(cause, ssl.SSLError):
            return (
                f"TLS with {self.name} failed ({cause.reason}); "
                "port 465 usually takes smtps://, and ports 25 and 587 take smtp://"
            )
        if "STARTTLS" in str(error):
            return f"{self.name} offers no STARTTLS; to do without, end --smtp-url with ?tls=off"
        if isinstance(error, TimeoutError):
            return f"{self.name} did not answer within {_TIMEOUT_SECONDS} s"
        return f"talking to {self.name} failed: {error}"


def _refusal(error: aiosmtplib.SMTPResponseException) -> MailNotTaken:
    # A refused password or sender is the host's to mend, and the mail can go out once it has.
    is_permanent = error.code >= _FIRST_PERMANENT_CODE
    match error:
        case aiosmtplib.SMTPRecipientRefused():
            what, final = "the address", is_permanent
        case aiosmtplib.SMTPDataError():
            what, final = "the message", is_permanent
        case aiosmtplib.SMTPAuthenticationError():
            what, final = "the user name or password in --smtp-url", False
        case aiosmtplib.SMTPSenderRefused():
            what, final = "the sender in --mail-from", False
        case _:
            what, final = "the connection", False
    return MailNotTaken(f"{what} was refused with {error.code}", error.message, final)
