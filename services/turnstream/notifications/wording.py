"""The words of mail and webhooks, in each language."""

from typing import NamedTuple

from turnstream.contracts.notices import Language, Notice

TEXTS: dict[Language, dict[str, str]] = {
    "en": {
        "your_turn": "It is your turn in {game}",
        "clock_warning": "Your time is running out in {game}",
        "timed_out": "Your time ran out in {game}: a bot plays until you take your seat back",
        "game_started": "Your game of {game} has started",
        "game_over": "Your game of {game} is over",
        "addressed": "{name}: {headline}.",
        "company": "Also at the table: {names}.",
        "unsubscribe": "To get no more mail from this server: {link}",
        "confirm_subject": "Confirm your address for Turnstream",
        "confirm": (
            "Someone asked for notices of their games at {host} to be sent to this address.\n"
            "If that was you, open this link within two days:\n\n{link}\n\n"
            "If not, do nothing, and no notices will be sent."
        ),
    },
    "it": {
        "your_turn": "Tocca a te in {game}",
        "clock_warning": "Il tuo tempo sta per scadere in {game}",
        "timed_out": "Il tuo tempo è scaduto in {game}: un bot gioca finché non riprendi il posto",
        "game_started": "La tua partita a {game} è iniziata",
        "game_over": "La tua partita a {game} è finita",
        "addressed": "{name}: {headline}.",
        "company": "Al tavolo con te: {names}.",
        "unsubscribe": "Per non ricevere più email da questo server: {link}",
        "confirm_subject": "Conferma il tuo indirizzo per Turnstream",
        "confirm": (
            "Qualcuno ha chiesto di ricevere a questo indirizzo gli avvisi delle sue partite su"
            " {host}.\nSe la richiesta è tua, apri questo link entro due giorni:\n\n{link}\n\n"
            "Altrimenti non fare nulla: non riceverai alcun avviso."
        ),
    },
}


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
