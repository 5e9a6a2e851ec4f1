"""Finds a service by its name, and runs it in this process."""

import gc
import importlib
import os
import resource
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from turnstream.cli.choosing import chosen_games
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.engine import registry
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset
from turnstream.host.service import host
from turnstream.runtime import address, first_release
from turnstream.runtime.probes import serve_probes
from turnstream.runtime.service import Main, Service, run_service
from turnstream.runtime.settings import ServerSettings
from turnstream.runtime.tasks import every, retry_through_outages, together

_ALLOCATIONS_PER_COLLECTION = 10_000
_OPEN_FILES_ON_A_MAC = 10_240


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
        await together(after_first_release(service), serve_probes(service))

    async def after_first_release(service: Service) -> None:
        await first_release.wait_until_gone(service)
        await main(service)

    async def with_address(service: Service) -> None:
        async def note_address() -> None:
            await address.note(service)

        await retry_through_outages(note_address)
        await together(main(service), every(address.RENEW_SECONDS, note_address))

    _raise_open_file_limit()
    if sys.platform == "darwin" and lifeline is not None:
        _ignore_system_proxies()
    # By default the collector would run several times in each batch of moves, and find nothing.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    whole = with_address if name == GATEWAY else with_probes
    run_service(name, whole, settings, listener, lifeline)


def _raise_open_file_limit() -> None:
    """Each socket is an open file, and the usual soft limit is 1,024 on Linux and 256 on a Mac."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # A Mac reports no hard limit, but may refuse a soft one above its own maximum.
    wanted = max(soft, _OPEN_FILES_ON_A_MAC) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _ignore_system_proxies() -> None:
    """Unless a proxy variable is set, Python asks macOS for its proxies, which crashes a fork."""
    if not any(name.lower().endswith("_proxy") and value for name, value in os.environ.items()):
        os.environ["no_proxy"] = "*"
