"""The words of mail and webhooks, in each language."""

from pathlib import Path
from typing import NamedTuple

from turnstream.contracts.notices import Language, Notice
from turnstream.engine.texts import read_texts

TEXTS = read_texts(Path(__file__).with_name("texts"))
"""By language. Each kind of notice has its headline there, under the kind's name."""


class Message(NamedTuple):
    """A notice, with all that is needed to tell it."""

    notice: Notice
    player_id: str
    game: str
    name: str
    others: tuple[str, ...]
    link: str

    def headline(self, language: Language) -> str:
        """One line, with no text of any player's."""
        return TEXTS[language][self.notice.type].format(game=" ".join(self.game.split()))

    def text(self, language: Language) -> str:
        """Holds players' names as they are: escape it for wherever it goes."""
        texts = TEXTS[language]
        first = texts["addressed"].format(name=self.name, headline=self.headline(language))
        company = texts["company"].format(names=", ".join(self.others))
        return f"{first} {company}" if self.others else first
