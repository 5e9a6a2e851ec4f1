"""Which games a list such as `dragon,spiel-*` stands for."""

from contextlib import suppress
from fnmatch import fnmatchcase

from turnstream.engine import registry
from turnstream.engine.errors import BadInput


def chosen_games(listed: str) -> list[str]:
    """Reads ids, `ID@VERSION` and patterns, with commas between them. Raises `BadInput`."""
    wishes = [wish.strip() for wish in listed.split(",") if wish.strip()]
    if not wishes:
        raise BadInput(f"name at least one game; choose from {', '.join(registry.choices(''))}")
    return list(dict.fromkeys(game for wish in wishes for game in _matching(wish)))


def _matching(wish: str) -> list[str]:
    pattern, at, version = wish.partition("@")
    installed = registry.installed_ids()
    offered = installed if pattern in installed else [*installed, *_in_families()]
    if found := [game + at + version for game in offered if fnmatchcase(game, pattern)]:
        return found
    choices = ", ".join(registry.choices(pattern))
    raise BadInput(f"there is no game {wish[:40]!r}; choose from {choices}")


def _in_families() -> list[str]:
    """A family that cannot be used has no games here. It says why only to who asks for it."""
    games: list[str] = []
    for name in registry.family_names():
        with suppress(BadInput):
            games += registry.family_ids(name)
    return games


def by_process(games: list[str]) -> dict[str, list[str]]:
    """Groups games as `up` runs them: a family together, and every other game by itself."""
    installed = registry.installed_ids()
    groups: dict[str, list[str]] = {}
    for game in games:
        own = game.partition("@")[0]
        name = own if own in installed else f"{registry.family_of(game)}-*"
        groups.setdefault(name, []).append(game)
    return groups
