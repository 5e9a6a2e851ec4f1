"""Briscola, a game for Turnstream."""

from turnstream_briscola.rules import Briscola

RULES = Briscola()
