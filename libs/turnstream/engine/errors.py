"""The error for input that a person can correct."""


class BadInput(Exception):
    """Its text is one line that names the cause. The command line exits with status 2."""
