"""The error for input that a person can correct."""


class BadInput(Exception):
    """Input that a person can correct.

    Its text is one line that names the cause. The command line prints it and exits with status 2.
    """
