"""The `turnstream` command."""

import os
import pkgutil
import sys

from cyclopts import App, CycloptsError
from cyclopts.config import Env

from turnstream.engine.errors import BadInput, printable

# Commands are named by import path, so that each loads only what it needs.
_COMMANDS = {
    "up": "serve:up",
    "service": "serve:service",
    "simulate": "simulate:simulate",
    "export": "logs:export",
    "audit": "logs:audit",
    "replay": "logs:replay",
    "cards": "cards:app",
    "new-game": "authoring:new_game",
    "check-game": "authoring:check_game",
    "rebuild": "operate.rebuild:rebuild",
    "load": "load:load",
    "status": "operate.status:status",
    "table": "operate.tables:app",
    "dead-letters": "operate.dead_letters:app",
    "players": "operate.players:app",
    "audit-all": "operate.audit_all:audit_all",
    "backup": "operate.backups:backup",
    "restore": "operate.backups:restore",
}
_READ_THE_ENVIRONMENT = ("up", "service")


def _app(arguments: list[str]) -> App:
    app = App(name="turnstream", help="A server for turn-based board games.")
    # The list of commands shows their docstrings, and so has to load them all.
    listing = arguments[:1] in ([], ["--help"], ["-h"])
    for name, target in _COMMANDS.items():
        path = f"turnstream.cli.{target}"
        command = pkgutil.resolve_name(path) if listing else path
        if name in _READ_THE_ENVIRONMENT:
            app.command(command, name=name, config=Env("TURNSTREAM_", command=False))
        else:
            app.command(command, name=name)
    return app


def main(arguments: list[str] | None = None) -> int:
    """Runs a command. Its exit status: 0 done, 1 a check failed, 2 bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        status = _app(arguments)(
            arguments, exit_on_error=False, print_error=False, result_action="return_value"
        )
        sys.stdout.flush()
    except (BadInput, CycloptsError) as error:
        print("turnstream:", *map(printable, str(error).split()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does. Point stdout at /dev/null, or Python's
        # last flush on exit would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return int(status or 0)
