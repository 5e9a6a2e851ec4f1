"""Checks on what clients send, beyond what decoding into a struct does."""

import re
import unicodedata

from turnstream.contracts import limits
from turnstream.contracts.errors import Problem, Rejected

TOO_DEEP = Problem(400, "too_deep", f"JSON may be nested {limits.NESTING} deep at most")

_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
# These characters reorder the text around them, so a name that held one could garble the sentence
# in which it stands.
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def too_deep(json: bytes) -> bool:
    if json.count(b"{") + json.count(b"[") <= limits.NESTING:
        return False
    depth = 0
    for token in _TOKEN.finditer(json):
        first = json[token.start()]
        depth += (first in b"[{") - (first in b"]}")
        if depth > limits.NESTING:
            return True
    return False


def clean_line(text: str, called: str) -> str:
    """A name or a chat message, as one trimmed line."""
    line = " ".join(text.split())
    if any(unicodedata.category(char) == "Cc" or char in _DIRECTION_MARKS for char in line):
        raise Rejected(422, "bad_text", f"{called} may not hold control characters")
    if not any(unicodedata.category(char)[0] not in "CZ" for char in line):
        raise Rejected(422, "bad_text", f"{called} may not be blank")
    return line
