"""Cairns, a game for Turnstream."""

from turnstream_cairns.rules import Cairns

RULES = Cairns()
