"""Services as separate processes that start in milliseconds, forked from a preloaded server."""

import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress

from tests.support.system import System
from turnstream.cli import launch
from turnstream.contracts.services import PLATFORM
from turnstream.engine.errors import BadInput
from turnstream.runtime.settings import ServerSettings

GAMES = ("dragon", "railways", "build")
BAD_INPUT = 2

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",
        "psutil",
        "turnstream.client",
        "turnstream.cli.launch",
        *(f"turnstream.{name}.service" for name in PLATFORM),
        *(f"turnstream.rulesets.{game}" for game in GAMES),
    ]
)


def _serve(name, settings, listener, output, patches, variables):
    """What `turnstream service` does, once its flags are read."""
    with output.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ.update(variables)
    for patch in patches:
        patch()
    lifeline = multiprocessing.parent_process().sentinel
    try:
        launch.run(name, launch.main_of(name), settings, listener, lifeline)
    except BadInput as error:
        print(f"turnstream: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)


class Member:
    """One process of one service. `patches` are functions that it calls before it starts."""

    def __init__(self, name, settings, output, patches, variables):
        self.name = name
        self.output = output
        self.port = None
        with socket.socket() as listener:
            if name == "gateway":
                listener.bind(("127.0.0.1", 0))
                self.port = listener.getsockname()[1]
                self.url = f"http://127.0.0.1:{self.port}"
            given = listener if self.port else None
            arguments = (name, settings, given, output, patches, variables)
            self.process = _FORKS.Process(target=_serve, args=arguments)
            self.process.start()
        self.pid = self.process.pid

    def send(self, number):
        if self.process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send(signal.SIGKILL)
        self.process.join()

    def stop(self):
        """Returns the exit status, or None if SIGTERM was not enough."""
        self.send(signal.SIGCONT)
        self.send(signal.SIGTERM)
        self.process.join(30)
        status = self.process.exitcode
        self.kill()
        return status


class Fleet(System):
    """A `System` on a given Redis, whose `url` is that of its first gateway."""

    def __init__(self, directory, redis, **settings):
        super().__init__(directory, redis=redis, **settings)
        self.settings = {
            "redis": redis,
            "rate_limit": 0,
            "signing_key": directory / "signing.key",
            "archive": str(directory / "archive"),
            **settings,
        }
        self.variables = {}
        self.members = []

    def __exit__(self, *details):
        for member in self.members:
            member.kill()
        super().__exit__(*details)

    def add(self, name, patches=(), label=None, **settings):
        output = self.directory / f"{label or f'{name}-{len(self.members)}'}.log"
        chosen = ServerSettings(**{**self.settings, **settings})
        member = Member(name, chosen, output, patches, self.variables)
        if member.port and not any(other.port for other in self.members):
            self.url = member.url
        self.members.append(member)
        return member

    def add_all(self, *names):
        """Starts these services, a gateway among them, and waits until games can be played."""
        members = [self.add(name) for name in names]
        self.wait_until_ready()
        for game in set(names) & set(GAMES):
            self.wait_for_game(game)
        return members

    def output(self):
        files = {member.output for member in self.members}
        return "".join(file.read_text() for file in sorted(files) if file.exists())
