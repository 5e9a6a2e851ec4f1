"""The form of a mail: its headers, and their encoding."""

import hashlib
from email import charset, policy
from email.header import Header
from email.message import Message
from email.utils import formataddr, formatdate, parseaddr, unquote
from typing import NamedTuple

from turnstream.engine.errors import BadInput
from turnstream.players.contacts import is_address

# The newer policies cannot fold one header and spare another, and they lose the quotes of a name
# with an accent. So the headers with words are folded here, and the others are left whole.
_AS_GIVEN = policy.compat32.clone(linesep="\r\n", max_line_length=None)
_LINE = 76
"""The longest that a line with an encoded word may be, which keeps the word within 75."""

_BODY = charset.Charset("utf-8")
_BODY.body_encoding = charset.QP


class Letter(NamedTuple):
    address: str
    language: str
    subject: str
    body: str
    occasion: str
    """The same on every try. The `Message-ID` follows from it, so that a repeat can be dropped."""
    unsubscribe_url: str | None = None


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "=?" not in text


def _folded(header: str, text: str) -> str:
    line = " ".join(text.split())
    return Header(line, "ascii" if _is_plain(line) else "utf-8", _LINE, header).encode()


class Letterhead:
    def __init__(self, mail_from: str | None, default_name: str) -> None:
        """Raises `BadInput`."""
        # `parseaddr` would take a name with a comma, and no quotes, for two addresses.
        name, bracket, rest = (mail_from or "").strip().rpartition("<")
        if bracket:
            name, self.address = unquote(name.strip()), rest.removesuffix(">").strip()
        else:
            name, self.address = parseaddr(rest)
        if not is_address(self.address):
            raise BadInput("--smtp-url needs --mail-from, an address such as games@example.org")
        name = " ".join((name or default_name).split())
        if _is_plain(name):
            self._from = formataddr((name, self.address))
        else:
            self._from = f"{_folded('From', name)}\n <{self.address}>"

    def write(self, letter: Letter) -> bytes:
        mail = Message()
        mail["From"], mail["To"] = self._from, letter.address
        mail["Subject"] = _folded("Subject", letter.subject)
        mail["Date"] = formatdate(usegmt=True)
        digest = hashlib.sha256(letter.occasion.encode()).hexdigest()[:32]
        mail["Message-ID"] = f"<{digest}@{self.address.partition('@')[2]}>"
        mail["Auto-Submitted"] = "auto-generated"
        mail["Content-Language"] = letter.language
        if letter.unsubscribe_url:
            mail["List-Unsubscribe"] = f"<{letter.unsubscribe_url}>"
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        mail.set_payload(f"{letter.body}\n", _BODY)
        return mail.as_bytes(policy=_AS_GIVEN)
