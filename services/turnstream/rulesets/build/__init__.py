"""BUILD!, a card game of building and sabotage. docs/games/build.md numbers its rules."""

from turnstream.rulesets.build.ruleset import BuildRules, Version1

RULES = BuildRules().keeping(Version1())

__all__ = ["RULES"]
