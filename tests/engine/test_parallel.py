import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from turnstream.engine.parallel import map_in_order


def late_if_zero(number):
    time.sleep(0.1 * (number == 0))
    return -number


def more_than_a_pipe_holds(number):
    return bytes(200_000)


def fails_from_three(number):
    if number >= 3:
        raise ValueError(number)
    return number


@pytest.mark.parametrize(("count", "jobs", "bundle"), [(0, 2, 1), (1, 3, 1), (11, 3, 2), (5, 1, 2)])
def test_results_keep_the_order_of_their_items(count, jobs, bundle):
    results = map_in_order(late_if_zero, range(count), jobs, bundle)
    assert list(results) == [-number for number in range(count)]


def test_the_first_error_is_raised_in_its_place_with_its_traceback():
    results = map_in_order(fails_from_three, range(20), 2)
    assert [next(results) for _ in range(3)] == [0, 1, 2]
    with pytest.raises(ValueError, match="in fails_from_three") as raised:
        next(results)
    assert raised.value.args == (3,)


def test_workers_can_be_stopped_while_they_write():
    others = set(multiprocessing.active_children())
    for _ in range(10):
        with closing(map_in_order(more_than_a_pipe_holds, range(1000), 3)) as results:
            next(results)
            assert len(set(multiprocessing.active_children()) - others) == 3
        assert set(multiprocessing.active_children()) <= others


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(ChildProcessError, match="died"):
        list(map_in_order(os._exit, [1, 1], 2))


def test_workers_end_quietly_when_their_parent_is_killed():
    program = (
        "import os; from turnstream.engine.parallel import map_in_order\n"
        "for _ in map_in_order(bytes, [200_000] * 1000, 3): os.kill(os.getpid(), 9)"
    )
    # The pipes close only when the workers, which share them, have gone too.
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-9, b"")
