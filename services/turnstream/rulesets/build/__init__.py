"""BUILD!, a card game of building and sabotage. docs/games/build.md numbers its rules."""

from turnstream.rulesets.build.ruleset import BuildRules

RULES = BuildRules()

__all__ = ["RULES"]
