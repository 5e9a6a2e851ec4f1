"""The installed games, found through the entry-point group `turnstream.rulesets`."""

from functools import cache
from importlib.metadata import entry_points

from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset, Ruleset

GROUP = "turnstream.rulesets"


def installed_ids() -> list[str]:
    """The ids of the installed games, without importing any.

    An entry point is named `ID`, or `ID.ANYTHING` for a further version of that game.
    """
    return sorted({point.name.partition(".")[0] for point in entry_points(group=GROUP)})


@cache
def versions_of(game: str) -> dict[int, AnyRuleset]:
    """Every installed version of a game. Raises `BadInput`."""
    found: dict[int, AnyRuleset] = {}
    for point in entry_points(group=GROUP):
        if point.name.partition(".")[0] != game:
            continue
        try:
            rules = point.load()
        except Exception as error:
            raise BadInput(f"the game {game} cannot be loaded: {error!r}") from error
        if not isinstance(rules, Ruleset) or rules.id != game:
            raise BadInput(f"{point.value} must be an instance of a Ruleset whose id is {game!r}")
        for one in (rules, *rules.earlier):
            if found.setdefault(one.version, one) is not one or one.id != game:
                raise BadInput(f"each version of {game} needs that id and a `version` of its own")
    if not found:
        raise BadInput(
            f"the game {game[:40]!r} is not installed; these are: {', '.join(installed_ids())}"
        )
    return found


def load_ruleset(game: str, version: int | None = None) -> AnyRuleset:
    """A game by `ID` or `ID@VERSION`; with no version, its newest. Raises `BadInput`."""
    game, at, suffix = game.partition("@")
    if at:
        if not (suffix.isascii() and suffix.isdigit()):
            raise BadInput(f"a game's version is a whole number, got {suffix[:40]!r}")
        version = int(suffix)
    versions = versions_of(game)
    if version is not None and version not in versions:
        have = ", ".join(map(str, sorted(versions)))
        raise BadInput(f"version {version} of {game} is not installed; these are: {have}")
    return versions[max(versions) if version is None else version]
