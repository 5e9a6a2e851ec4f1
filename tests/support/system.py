"""Turnstream as real processes."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.support.quick import skip_if_quick
from tests.support.waiting import eventually, free_port
from turnstream.client import Client

TURNSTREAM = str(Path(sys.executable).with_name("turnstream"))


def clean_environment(**more):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TURNSTREAM_")}
    if "PYTHONPATH" in more and "PYTHONPATH" in inherited:
        more["PYTHONPATH"] = f"{more['PYTHONPATH']}{os.pathsep}{inherited['PYTHONPATH']}"
    return {**inherited, **{name: str(value) for name, value in more.items()}}


def turnstream(*arguments, env=None, **options):
    """Runs a command to its end."""
    command = [TURNSTREAM, *map(str, arguments)]
    environment = clean_environment(**(env or {}))
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=environment, **options
    )


class Process:
    """One `turnstream` command, with its output in a file."""

    def __init__(self, arguments, output, env=None, program=TURNSTREAM):
        self.output = output
        with output.open("ab") as file:
            self.popen = subprocess.Popen(
                [program, *map(str, arguments)],
                stdout=file,
                stderr=file,
                env=clean_environment(**(env or {})),
                cwd=output.parent,
            )

    def family(self):
        """The process and all that it has started."""
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.popen.pid)
            return [process, *process.children(recursive=True)]
        return []

    def kill_family(self):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.popen.wait()

    def stop(self):
        """Returns the exit status."""
        if self.popen.poll() is None:
            self.popen.send_signal(signal.SIGCONT)
            self.popen.terminate()
            try:
                self.popen.wait(20)
            except subprocess.TimeoutExpired:
                self.kill_family()
        return self.popen.returncode


class System:
    """The processes of one test, as a context manager that stops them.

    `settings` become `TURNSTREAM_*` variables, and `env` other variables, of every process.
    With no `redis` among the settings, `up` runs its private server.
    """

    def __init__(self, directory, env=None, **settings):
        skip_if_quick()
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)
        self.data = directory / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.redis_url = settings.get("redis")
        settings = {
            "rate_limit": 0,
            "stand_in_delay": 0,
            "signing_key": directory / "signing.key",
            "archive": directory / "archive",
            **settings,
        }
        self.env = {f"TURNSTREAM_{name.upper()}": value for name, value in settings.items()}
        self.env.update(env or {})
        self.processes = []
        self._clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        for process in self.processes:
            if process.popen.poll() is None:
                process.popen.terminate()
        for process in self.processes:
            process.stop()

    def start(self, *arguments, env=None, program=TURNSTREAM):
        output = self.directory / f"{len(self.processes)}-{arguments[0]}.log"
        self.processes.append(Process(arguments, output, {**self.env, **(env or {})}, program))
        return self.processes[-1]

    def up(self, program=TURNSTREAM):
        """Starts `turnstream up`, and waits until games can be played."""
        process = self.start("up", "--port", self.port, "--data", self.data, program=program)

        def running():
            assert process.popen.poll() is None, process.output.read_text()
            return "is running at" in process.output.read_text()

        eventually(running, 90)
        self.wait_until_ready()
        if "TURNSTREAM_REDIS" not in self.env:
            eventually(lambda: "--redis " in process.output.read_text())
            self.redis_url = process.output.read_text().split("--redis ")[1].split()[0]
        return process

    def service(self, name, port=None, env=None):
        """Starts one service. The first gateway should be given `port=system.port`."""
        listen = ("--port", port) if port else ()
        return self.start("service", name, "--redis", self.redis_url, *listen, env=env)

    def run(self, *arguments):
        """Runs an operator's command on this system's Redis."""
        return turnstream(*arguments, "--redis", self.redis_url, env=self.env)

    def wait_until_ready(self, url=None, probe="/readyz/games"):
        def ready():
            with suppress(httpx.TransportError):
                return httpx.get(f"{url or self.url}{probe}", verify=False).status_code == 200

        eventually(ready, 90, probe)

    def wait_for_game(self, game):
        spectator = self.client()
        eventually(
            lambda: any(one["id"] == game and one["available"] for one in spectator.rulesets()), 90
        )

    def client(self, token=None, url=None, **options):
        """A spectator, unless given a token."""
        self._clients.append(Client(url or self.url, token, **options))
        return self._clients[-1]

    def player(self, name="Ada", url=None, **options):
        return self.client(url=url, **options).sign_up(name)

    def output(self):
        return "".join(process.output.read_text() for process in self.processes)
