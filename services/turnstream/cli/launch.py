"""Finds a service by its name, and runs it in this process."""

import gc
import importlib
import resource
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from turnstream.cli.choosing import chosen_games
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.engine import registry
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset
from turnstream.host.service import host
from turnstream.runtime.probes import serve_probes
from turnstream.runtime.service import Main, Service, run_service
from turnstream.runtime.settings import ServerSettings
from turnstream.runtime.tasks import together

_ALLOCATIONS_PER_COLLECTION = 10_000


def main_of(name: str) -> Main:
    """Raises `BadInput` for a name that is neither a platform service nor a list of games."""
    if name in PLATFORM:
        main: Main = importlib.import_module(f"turnstream.{name}.service").main
        return main
    if mixed := [one for one in PLATFORM if one in map(str.strip, name.split(","))]:
        raise BadInput(f"only games can share a process, so run {mixed[0]} by itself")
    try:
        games = chosen_games(name)
    except BadInput as error:
        if registry.family_of(name) or "," in name:
            raise
        choices = ", ".join((*PLATFORM, *registry.choices(name)))
        raise BadInput(f"there is no service {name[:40]!r}; choose from {choices}") from error
    versions = {(one.id, one.version): one for game in games for one in _versions(game)}
    return partial(host, versions=list(versions.values()))


def _versions(game: str) -> Iterable[AnyRuleset]:
    return [registry.load_ruleset(game)] if "@" in game else registry.versions_of(game).values()


def run(
    name: str,
    main: Main,
    settings: ServerSettings,
    listener: socket.socket | None = None,
    lifeline: int | None = None,
) -> None:
    async def with_probes(service: Service) -> None:
        await together(main(service), serve_probes(service))

    # Each socket counts as an open file, so the usual soft limit would cap a gateway at about 1,024
    # connections.
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    # By default the collector would run several times in each batch of moves, and find nothing.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    run_service(name, main if name == GATEWAY else with_probes, settings, listener, lifeline)
