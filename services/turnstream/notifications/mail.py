"""What each kind of mail says."""

import secrets

from turnstream.contracts.notices import Email
from turnstream.notifications.letters import Letter, Letterhead
from turnstream.notifications.smtp import SmtpServer
from turnstream.notifications.wording import TEXTS, Message
from turnstream.players.contacts import link_token
from turnstream.runtime.settings import ServerSettings

_UNNAMED = ServerSettings.host_name


class Mailer:
    """Each method that sends raises `MailNotTaken`."""

    def __init__(
        self, smtp_url: str, mail_from: str | None, base_url: str, host_name: str = _UNNAMED
    ) -> None:
        """Raises `BadInput`."""
        self.server = SmtpServer(smtp_url)
        self._letterhead = Letterhead(mail_from, host_name)
        self._base_url = base_url
        self._host_name = host_name

    async def ask_to_confirm(self, player_id: str, email: Email) -> None:
        """The address may be anyone's, so this mail holds nothing that the player has written."""
        link = f"{self._base_url}/mail/confirm#{link_token(player_id, email, 'confirm')}"
        words = self._words("confirm", email.language, link=link)
        occasion = f"{player_id} {email.asked_at}"
        await self._send(Letter(email.address, email.language, *words, occasion))

    async def offer_sign_in(self, address: str, language: str, secret: str, seconds: int) -> None:
        link = f"{self._base_url}/mail/sign-in#{secret}"
        words = self._words("sign_in", language, link=link, minutes=seconds // 60)
        await self._send(Letter(address, language, *words, secrets.token_hex()))

    async def send_test(self, address: str, language: str) -> str:
        """Returns the words with which the server took the mail."""
        words = self._words("test", language)
        return await self._send(Letter(address, language, *words, secrets.token_hex()))

    async def tell(self, message: Message, email: Email) -> None:
        language, token = email.language, link_token(message.player_id, email, "unsubscribe")
        footer = self._text(
            "unsubscribe", language, link=f"{self._base_url}/mail/unsubscribe#{token}"
        )
        # The fragment sends a browser that is not signed in to the page for signing in.
        body = f"{message.text(language)}\n\n{message.link}#from=mail\n\n-- \n{footer}"
        label = "" if self._host_name == _UNNAMED else f"[{self._host_name}] "
        subject = label + message.subject(language)
        occasion = f"{message.player_id} {message.notice.id}"
        one_click = f"{self._base_url}/api/v1/mail/unsubscribe?token={token}&keep_address=true"
        await self._send(Letter(email.address, language, subject, body, occasion, one_click))

    def _text(self, key: str, language: str, **values: object) -> str:
        return TEXTS[language][key].format(name=self._host_name, host=self._base_url, **values)

    def _words(self, kind: str, language: str, **values: object) -> tuple[str, str]:
        """The subject and the body."""
        return self._text(f"{kind}_subject", language), self._text(kind, language, **values)

    async def _send(self, letter: Letter) -> str:
        written = self._letterhead.write(letter)
        return await self.server.send(written, self._letterhead.address, letter.address)
