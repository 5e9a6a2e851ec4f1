"""The words of mail, webhooks and pushes, in each language."""

from pathlib import Path
from typing import NamedTuple

from turnstream.contracts.notices import Language, Notice
from turnstream.engine.texts import read_texts

TEXTS = read_texts(Path(__file__).with_name("texts"))
"""By language. Each kind of notice has its headline there, under the kind's name."""


_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60}


class Message(NamedTuple):
    """A notice, with all that is needed to tell it."""

    notice: Notice
    player_id: str
    game: str
    name: str
    others: tuple[str, ...]
    link: str
    left_ms: int | None = None

    def headline(self, language: Language) -> str:
        """One line, with no text of any player's."""
        return TEXTS[language][self.notice.type].format(game=" ".join(self.game.split()))

    def details(self, language: Language) -> list[str]:
        """The opponents and the time left, as far as there are any."""
        texts = TEXTS[language]
        details = [texts["with"].format(names=", ".join(self.others))] if self.others else []
        if self.left_ms:
            details.append(_time_left(self.left_ms, texts))
        return details

    def subject(self, language: Language) -> str:
        """The headline with the details."""
        headline, details = self.headline(language), self.details(language)
        subject = f"{headline} ({'; '.join(details)})" if details else headline
        # A mail program would decode a name such as =?utf-8?q?…?= into other text.
        return subject.replace("=?", "=\N{ZERO WIDTH SPACE}?")

    def text(self, language: Language) -> str:
        """Holds players' names as they are: escape it for wherever it goes."""
        texts = TEXTS[language]
        sentences = [texts["addressed"].format(name=self.name, headline=self.headline(language))]
        if self.others:
            sentences.append(texts["company"].format(names=", ".join(self.others)))
        if self.left_ms:
            sentences.append(f"{_time_left(self.left_ms, texts).capitalize()}.")
        return " ".join(sentences)


def _time_left(milliseconds: int, texts: dict[str, str]) -> str:
    """Rounded down, so that it never promises more time than there is."""
    seconds = milliseconds // 1000
    unit = next((unit for unit, length in _UNITS.items() if seconds >= 2 * length), "seconds")
    return texts[f"left.{unit}"].format(count=seconds // _UNITS.get(unit, 1))
