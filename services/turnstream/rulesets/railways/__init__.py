"""North American Railways. The rule numbers are those of docs/games/railways.md."""

from turnstream.rulesets.railways.ruleset import Railways, Version1

RULES = Railways().keeping(Version1())
