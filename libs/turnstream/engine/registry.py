"""The installed games: those of the entry points, and the folders that `--games-from` offers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.metadata import entry_points
from typing import Protocol

from turnstream.engine.errors import BadInput
from turnstream.engine.programs import load_folder
from turnstream.engine.programs.folders import Offer, game_folders
from turnstream.engine.ruleset import AnyRuleset, Ruleset

GROUP = "turnstream.rulesets"
FAMILIES = "turnstream.families"


class Family(Protocol):
    """Many games from one entry point. Its name and a hyphen begin each of their ids."""

    def ids(self) -> Sequence[str]:
        """Its games. Raises `BadInput` to say what must be installed first."""

    def load(self, game: str) -> AnyRuleset: ...


def installed_ids() -> list[str]:
    """The ids of the installed games, without importing any.

    An entry point is named `ID`, or `ID.ANYTHING` for a further version of that game.
    """
    return sorted({*_plug_in_ids(), *folder_games().folders})


def _plug_in_ids() -> set[str]:
    return {point.name.partition(".")[0] for point in entry_points(group=GROUP)}


def folder_games() -> Offer:
    plug_ins, prefixes = _plug_in_ids(), tuple(f"{name}-" for name in family_names())
    return game_folders(lambda game: game in plug_ins or game.startswith(prefixes))


def family_names() -> list[str]:
    return sorted(entry_points(group=FAMILIES).names)


def family_of(game: str) -> str | None:
    """The family in which an id would be, without importing it."""
    return next((name for name in family_names() if game.startswith(f"{name}-")), None)


def family_ids(name: str) -> Sequence[str]:
    """Raises `BadInput`."""
    return _family(name).ids()


def _family(name: str) -> Family:
    try:
        family: Family = entry_points(group=FAMILIES)[name].load()
    except Exception as error:
        raise BadInput(f"the games {name}-* cannot be loaded: {error!r}") from error
    return family


def choices(game: str) -> list[str]:
    """What to suggest in place of an id that is not installed. Raises `BadInput`."""
    if name := family_of(game):
        return [*family_ids(name)]
    return [*installed_ids(), *(f"{name}-*" for name in family_names())]


def _sources(game: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Where the game's versions are, each with the function that loads it."""
    points = [one for one in entry_points(group=GROUP) if one.name.partition(".")[0] == game]
    yield from ((point.value, point.load) for point in points)
    if not points and (folder := folder_games().folders.get(game)):
        yield str(folder), partial(load_folder, folder)
    if not points and (name := family_of(game)) and game in family_ids(name):
        yield f"the family {name}'s game", partial(_family(name).load, game)


@cache
def versions_of(game: str) -> dict[int, AnyRuleset]:
    """Every installed version of a game. Raises `BadInput`."""
    found: dict[int, AnyRuleset] = {}
    for source, load in _sources(game):
        try:
            rules = load()
        except BadInput as error:
            raise BadInput(f"the game {game} cannot be loaded: {error}") from error
        except Exception as error:
            raise BadInput(f"the game {game} cannot be loaded: {error!r}") from error
        if not isinstance(rules, Ruleset) or rules.id != game:
            raise BadInput(f"{source} must be an instance of a Ruleset whose id is {game!r}")
        for one in (rules, *rules.earlier):
            if found.setdefault(one.version, one) is not one or one.id != game:
                raise BadInput(f"each version of {game} needs that id and a `version` of its own")
    if not found:
        raise BadInput(
            f"the game {game[:40]!r} is not installed; these are: {', '.join(choices(game))}"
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
