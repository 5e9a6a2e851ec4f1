"""Headcount, a game for Turnstream."""

from turnstream_headcount.rules import Headcount

RULES = Headcount()
