"""Bots play with no server, and their games are tallied. See docs/simulation.md."""

from turnstream.engine.simulation.play import Plan, Played, play
from turnstream.engine.simulation.pool import cores, play_all
from turnstream.engine.simulation.tally import Summary, Tally

__all__ = ["Plan", "Played", "Summary", "Tally", "cores", "play", "play_all"]
