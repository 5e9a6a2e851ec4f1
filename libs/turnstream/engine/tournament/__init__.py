"""The rules of a tournament, as pure functions. docs/tournaments.md states them."""
