"""In the Year of the Dragon, with the Great Wall. docs/games/dragon.md numbers the rules."""

from turnstream.rulesets.dragon.ruleset import Dragon, Version1

RULES = Dragon().keeping(Version1())
