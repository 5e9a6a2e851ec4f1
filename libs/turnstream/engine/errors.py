"""The error for input that a person can correct."""


class BadInput(Exception):
    """Input that a person can correct.

    Its text is one line that names the cause. The command line prints it and exits with status 2.
    """


def printable(text: str) -> str:
    """The text with an escape, such as `\\x1b`, for each character that a terminal might obey."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
