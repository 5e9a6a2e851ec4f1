import asyncio
from contextlib import suppress

import pytest

from turnstream.runtime import tasks
from turnstream.runtime.tasks import together


async def for_ever():
    await asyncio.Event().wait()


async def fail(error):
    raise error


async def fail_while_ending():
    try:
        await for_ever()
    finally:
        raise OSError


async def test_the_first_error_is_raised_once_the_other_jobs_have_ended():
    with pytest.raises(KeyError):
        await together(fail_while_ending(), for_ever(), fail(KeyError()))
    assert len(asyncio.all_tasks()) == 1


async def in_a_group(*jobs):
    async with tasks.task_group() as group:
        for job in jobs:
            group.create_task(job)
        await for_ever()


@pytest.mark.parametrize("run", [together, in_a_group])
async def test_a_job_that_misses_its_cancellation_is_cancelled_again(monkeypatch, run):
    async def hard_of_hearing():
        with suppress(asyncio.CancelledError):
            await for_ever()
        await for_ever()

    monkeypatch.setattr(tasks, "CLEAN_UP_SECONDS", 0.01)
    with pytest.raises(KeyError):
        await asyncio.wait_for(run(hard_of_hearing(), fail(KeyError())), 30)


async def test_a_cancellation_is_not_lost_to_an_error_of_a_job_that_is_ending():
    running = asyncio.create_task(together(fail_while_ending()))
    await asyncio.sleep(0.01)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running


async def test_a_cancellation_while_jobs_clean_up_lets_them_finish():
    cleaning, may_finish, steps = asyncio.Event(), asyncio.Event(), []

    async def tidy():
        try:
            await for_ever()
        finally:
            cleaning.set()
            await may_finish.wait()
            steps.append("cleaned")

    running = asyncio.create_task(together(tidy(), fail(KeyError())))
    await cleaning.wait()
    running.cancel()
    await asyncio.sleep(0.01)
    may_finish.set()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert steps == ["cleaned"]
