"""Work spread over processes, which can be stopped at any moment.

Each worker has its own pipe. In the standard library's pools the workers share one pipe and its
lock, so killing a worker while it writes can hang the parent for ever.
"""

import signal
import traceback
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


def map_in_order(
    function: Callable[[ItemT], ResultT], items: Sequence[ItemT], jobs: int, bundle: int = 1
) -> Generator[ResultT, None, None]:
    """Like `map`, with `bundle` results handed over at a time. Closing it ends the workers."""
    if jobs <= 1:
        yield from map(function, items)
        return
    bundles = [(at, items[at : at + bundle]) for at in range(0, len(items), bundle)]
    outstanding: dict[Connection, int] = {}
    done: dict[int, list[ResultT] | Exception] = {}
    with ExitStack() as stack:
        for first in range(min(jobs, len(bundles))):
            receiver, sender = Pipe(duplex=False)
            share = bundles[first::jobs]
            outstanding[stack.enter_context(receiver)] = len(share)
            worker = Process(
                target=_work, args=(function, share, sender, [*outstanding]), daemon=True
            )
            with sender:
                worker.start()
            stack.callback(worker.join)
            stack.callback(worker.kill)
        for at, _ in bundles:
            while at not in done:
                _receive(outstanding, done)
            if isinstance(outcome := done.pop(at), Exception):
                raise outcome
            yield from outcome


def _receive(
    outstanding: dict[Connection, int], done: dict[int, list[ResultT] | Exception]
) -> None:
    for receiver in wait([one for one, count in outstanding.items() if count]):
        assert isinstance(receiver, Connection)
        try:
            at, outcome = receiver.recv()
        except (EOFError, OSError):
            raise ChildProcessError("a worker process died before its work was done") from None
        done[at] = outcome
        outstanding[receiver] -= 1


def _work(
    function: Callable[[ItemT], ResultT],
    share: list[tuple[int, Sequence[ItemT]]],
    sender: Connection,
    receivers: list[Connection],
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent ends its workers.
    # A fork inherits the receiving ends, which would keep the pipes open after the parent died.
    for receiver in receivers:
        receiver.close()
    with suppress(BrokenPipeError):
        for at, items in share:
            sender.send((at, _outcome(function, items)))


def _outcome(
    function: Callable[[ItemT], ResultT], items: Sequence[ItemT]
) -> list[ResultT] | Exception:
    try:
        return [function(item) for item in items]
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not survive pickling.
        return error
