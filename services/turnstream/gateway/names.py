"""Which names are accepted, and the one form in which each is stored.

The properties of characters come from the `regex` library. Names that still read alike are told
apart by the page, in `web/core/names.js`.
"""

import unicodedata

import regex

from turnstream.contracts import limits
from turnstream.contracts.errors import Rejected
from turnstream.gateway.input import clean_line

# Unicode does not count these as ignorable, but fonts draw them as an empty space.
_BLANKS = r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}\ufffc\U00013441\U00013442"
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
# These shape their neighbours: in Persian and Indic words, in emoji, and in the flags of regions.
_SHAPING = r"\p{Join_Control}\p{Variation_Selector}\u180e\U000e0020-\U000e007f"

_BLANK = regex.compile(f"[{_BLANKS}]")
_NEEDLESS = regex.compile(f"[{_INVISIBLE}--[{_SHAPING}]]", regex.V1)
_SHOWS = regex.compile(rf"[^\p{{C}}\p{{Z}}\p{{M}}{_INVISIBLE}]")
# Composing would replace these ideographs, and people's names are written with just these forms.
_COMPOSABLE = regex.compile(
    r"[^\p{Block=CJK_Compatibility_Ideographs}\p{Block=CJK_Compatibility_Ideographs_Supplement}]+"
)
_UNSEARCHED = regex.compile(rf"[\p{{Mn}}{_INVISIBLE}]")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]")


def clean_name(text: str) -> str:
    """A name with its accents composed, and without invisible characters that shape nothing.

    Raises `Rejected` if it has control characters, or shows nothing.
    """
    name = _tidied(clean_line(text, "a name"))
    if not _SHOWS.search(name):
        raise Rejected(422, "bad_text", "a name may not be blank")
    return name


def usable_name(text: str) -> str | None:
    """Makes a valid name of a text that no player typed here, such as a sign-in provider's.

    Returns None if nothing of it would show.
    """
    line = _tidied(_CONTROL.sub("", " ".join(text.split())))
    name = line[: limits.NAME_CHARS].rstrip()
    return name if _SHOWS.search(name) else None


def for_search(text: str) -> str:
    """What a search compares: the text without case, accents or invisible characters."""
    return _UNSEARCHED.sub("", unicodedata.normalize("NFKD", text)).casefold()


def _tidied(line: str) -> str:
    visible = " ".join(_NEEDLESS.sub("", _BLANK.sub(" ", line)).split())
    return _COMPOSABLE.sub(lambda run: unicodedata.normalize("NFC", run[0]), visible)
