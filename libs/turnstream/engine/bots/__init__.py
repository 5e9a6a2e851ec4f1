"""Bots for any game, written against the ruleset interface alone. See docs/bots.md."""

from turnstream.engine.bots.hindsight import Point, Review, TurningPoint, review
from turnstream.engine.bots.levels import LEVELS, choose
from turnstream.engine.bots.notebook import Notebook

__all__ = ["LEVELS", "Notebook", "Point", "Review", "TurningPoint", "choose", "review"]
