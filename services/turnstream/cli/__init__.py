"""The `turnstream` command."""

import os
import pkgutil
import sys
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Parameter
from cyclopts.config import Env

from turnstream.engine import registry
from turnstream.engine.errors import BadInput, printable
from turnstream.engine.programs import ProgramFailed
from turnstream.engine.programs.folders import GAMES_FROM
from turnstream.engine.sandbox import choice

# Commands are named by import path, so that each loads only what it needs.
_COMMANDS = {
    "up": "serve:up",
    "service": "serve:service",
    "simulate": "simulate:simulate",
    "export": "logs:export",
    "audit": "logs:audit",
    "audit-tournament": "tournaments:audit_tournament",
    "replay": "logs:replay",
    "cards": "cards:app",
    "new-game": "authoring:new_game",
    "dev": "dev.command:dev",
    "check-game": "authoring:check_game",
    "rebuild": "operate.rebuild:rebuild",
    "load": "load:load",
    "status": "operate.status:status",
    "table": "operate.tables:app",
    "dead-letters": "operate.dead_letters:app",
    "players": "operate.players:app",
    "moderators": "operate.moderators:app",
    "audit-all": "operate.audit_all:audit_all",
    "test-mail": "mail:send_test_mail",
    "backup": "operate.backups:backup",
    "restore": "operate.backups:restore",
}
_READ_THE_ENVIRONMENT = ("up", "service")
_FOR_EVERY_COMMAND = (
    f"With any command, `--games-from DIR` or {GAMES_FROM} also offers the game folders in DIR."
    " Their programs run in a sandbox, unless `--no-sandbox` is given."
)


def _app(arguments: list[str]) -> App:
    app = App(
        name="turnstream",
        help="A server for turn-based board games.",
        help_epilogue=_FOR_EVERY_COMMAND,
    )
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


def _any_command(
    *words: Annotated[str, Parameter(allow_leading_hyphen=True)],
    games_from: Annotated[str, Parameter(env_var=GAMES_FROM)] = "",
    no_sandbox: Annotated[bool, Parameter(negative=())] = False,
) -> Any:
    """Takes the flags that every command has. The environment carries them to child processes."""
    if no_sandbox:
        choice.switch_off()
    if games_from:
        os.environ[GAMES_FROM] = os.path.abspath(os.path.expanduser(games_from))
        for cause in registry.folder_games().left_out:
            print("turnstream: leaving out", printable(cause), file=sys.stderr)
        pkgutil.resolve_name("turnstream.cli.embedded.bubblewrap:provide_bubblewrap")()
    return _run(_app(list(words)), list(words))


def _run(app: App, words: list[str]) -> Any:
    return app(words, exit_on_error=False, print_error=False, result_action="return_value")


def main(arguments: list[str] | None = None) -> int:
    """Runs a command. Its exit status: 0 done, 1 a check failed, 2 bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        front = App(
            default_command=_any_command,
            help_flags=(),
            version_flags=(),
            end_of_options_delimiter="\0",  # No word holds this, so `--` is passed on.
        )
        status = _run(front, arguments)
        sys.stdout.flush()
    except (BadInput, CycloptsError, ProgramFailed) as error:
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
