"""Forking the processes of `turnstream dev`, and ending them."""

import multiprocessing
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess

import psutil

from turnstream.cli import launch
from turnstream.contracts.services import GATEWAY
from turnstream.runtime.service import Main
from turnstream.runtime.settings import ServerSettings

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_STOP_SECONDS = 1


class Forks:
    """A fork has the platform imported already, which is what makes a reload quick."""

    def __init__(self, settings: ServerSettings, listener: socket.socket) -> None:
        self._settings, self._listener = settings, listener
        # Only this process keeps the writing end, so that however it ends, its forks notice.
        self._lifeline, self._lifeline_writer = os.pipe()

    def start(self, name: str, prepare: Callable[[], Main | None]) -> BaseProcess:
        """The new process calls `prepare`, and runs the service that it returns, if any."""

        def child() -> None:
            os.setsid()  # Ctrl-C is for the supervisor alone.
            os.close(self._lifeline_writer)
            for number in ENDING_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            listener = self._listener if name == GATEWAY else None
            if not listener:
                self._listener.close()
            if main := prepare():
                launch.run(name, main, self._settings, listener, self._lifeline)

        process = multiprocessing.get_context("fork").Process(target=child, name=name)
        process.start()
        return process


def end_with_children(process: BaseProcess) -> None:
    """Ends the children too, because a program that loops would not notice its parent's end."""
    children = psutil.Process(process.pid).children(recursive=True) if process.is_alive() else []
    process.terminate()
    process.join(_STOP_SECONDS)
    process.kill()
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.terminate()
    process.join()
