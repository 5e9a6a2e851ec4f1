"""Reloading the game. This process never imports it, and so can fork one that reads it afresh."""

import gc
import multiprocessing
import multiprocessing.connection
import sys
from functools import partial
from multiprocessing.connection import Connection as Pipe
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from msgspec.structs import replace

from turnstream.cli import launch
from turnstream.cli.connected import run_with_redis
from turnstream.cli.dev import game
from turnstream.cli.dev.processes import Forks, end_with_children
from turnstream.cli.dev.replay import BadFlag
from turnstream.cli.dev.script import Context
from turnstream.cli.dev.session import Session
from turnstream.cli.dev.site import Site
from turnstream.cli.dev.status import LoadStatus, News
from turnstream.contracts.services import BOTS, GATEWAY, PROJECTIONS, SCORING, SESSIONS
from turnstream.engine.errors import BadInput, printable

# Notifications are left out, or every reload would tell the author of an abandoned table.
_WORKERS = (SESSIONS, PROJECTIONS, SCORING, BOTS)


class _Game(NamedTuple):
    process: BaseProcess
    reports: Pipe


class Supervisor:
    """Hears what the author does from the gateway, and how the game fares from its process."""

    def __init__(self, context: Context, redis_url: str, forks: Forks) -> None:
        self._context, self._redis_url, self._forks = context, redis_url, forks
        self._session = Session(context.author)
        self._status = LoadStatus()
        self._greeting: str | None = None
        """It is printed after the first load, which may yet show that a flag is bad."""
        self._services: list[BaseProcess] = []
        self._game: _Game | None = None
        self._site, self._sites_end = multiprocessing.Pipe()

    def run(self, url: str, token: str) -> None:
        self._greeting = f"Open {url}/#dev={token}\nSave a file to reload. Ctrl-C ends it all."
        mains = {name: launch.main_of(name) for name in _WORKERS}
        mains[GATEWAY] = Site(self._context.folder, token, self._sites_end).main
        gc.freeze()
        for name in mains:
            self._services.append(self._forks.start(name, partial(mains.get, name)))
        while True:
            self._wait()
            if self._game and self._game.reports.poll():
                self._hear_game(self._game)
            else:
                self._hear_site()

    def stop(self) -> None:
        self._stop_game()
        for process in self._services:
            process.kill()  # They have nothing to save.
            process.join()

    def _wait(self) -> None:
        pipes = [self._site, self._game.reports] if self._game else [self._site]
        multiprocessing.connection.wait([*pipes, *(one.sentinel for one in self._services)])
        for process in self._services:
            if not process.is_alive():
                raise BadInput(f"the service {process.name} has ended; see above")

    def _hear_site(self) -> None:
        news: set[News] = set()
        while self._site.poll():
            news.add(self._site.recv())
        if news == {"played"}:
            self._show(replace(self._status, stop=None, kept=0))
        elif news:
            self._reload(deal_again="deal" in news)

    def _reload(self, deal_again: bool) -> None:
        self._show(replace(self._status, loading=True))
        self._stop_game()
        run_with_redis(self._redis_url, self._session.catch_up)
        if deal_again:
            # If the game did not start, the table's own seats or options may be the cause.
            self._session.deal_again(same_table=bool(self._status.table_id))
        script, table_id = self._session.script, self._session.new_table()
        reports, theirs = multiprocessing.Pipe(duplex=False)
        with theirs:
            prepare = partial(game.prepare, self._context, script, table_id, theirs)
            self._game = _Game(self._forks.start("game", prepare), reports)

    def _stop_game(self) -> None:
        if self._game:
            end_with_children(self._game.process)
            self._game.reports.close()
            self._game = None

    def _hear_game(self, running: _Game) -> None:
        try:
            report: game.Report = running.reports.recv()
        except EOFError:
            self._stop_game()
            if self._status.table_id or self._status.loading:
                self._failed(f"the game's process ended with status {running.process.exitcode}")
            return
        match report:
            case BadFlag() if self._greeting:
                raise report
            case BadFlag():
                self._failed(str(report))
            case LoadStatus():
                self._loaded(report)
            # Only the first error is shown, since it may be the cause of later ones.
            case game.ErrorInPlay(table_id, text) if not self._status.fault:
                if table_id not in self._session.earlier_tables:
                    self._show(replace(self._status, fault=text))
                    _say(text)

    def _failed(self, cause: str) -> None:
        self._loaded(LoadStatus(kept=len(self._session.script.steps), fault=cause))

    def _loaded(self, status: LoadStatus) -> None:
        if status.table_id:
            self._session.opened(status.replayed)
        if self._greeting:
            print(self._greeting, flush=True)
        if status.fault or not self._greeting:
            _say(_in_words(status))
        self._greeting = None
        self._show(status)

    def _show(self, status: LoadStatus) -> None:
        self._status = status
        self._site.send(status)


def _in_words(status: LoadStatus) -> str:
    if stop := status.stop:
        return f"The replay stopped at move {status.replayed + 1}.\n{stop.detail}"
    return status.fault or f"Reloaded. Moves replayed: {status.replayed}"


def _say(text: str) -> None:
    print(*map(printable, text.splitlines()), sep="\n", file=sys.stderr, flush=True)
