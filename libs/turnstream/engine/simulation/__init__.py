"""Bots play with no server, and their games are tallied. See docs/simulation.md."""

from turnstream.engine.simulation.pool import cores, play_all
from turnstream.engine.simulation.report import balance_report
from turnstream.engine.simulation.series import Played, Series, play
from turnstream.engine.simulation.tally import Showing, Summary, Tally

__all__ = [
    "Played",
    "Series",
    "Showing",
    "Summary",
    "Tally",
    "balance_report",
    "cores",
    "play",
    "play_all",
]
