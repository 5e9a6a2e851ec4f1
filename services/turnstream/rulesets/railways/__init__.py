"""North American Railways. The rule numbers are those of docs/games/railways.md."""

from turnstream.rulesets.railways.ruleset import Railways

RULES = Railways()
