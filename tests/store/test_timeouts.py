import asyncio

import pytest

from turnstream.store.timeouts import ReusableTimeout


async def wait_within(limit, seconds):
    with limit:
        await asyncio.sleep(seconds)


async def test_each_block_that_overruns_raises_and_the_task_goes_on():
    limit = ReusableTimeout(0.01, KeyError)
    for _ in range(2):
        with pytest.raises(KeyError):
            await wait_within(limit, 60)
    assert asyncio.current_task().cancelling() == 0


async def test_the_timer_of_a_block_that_has_ended_cancels_nothing():
    await wait_within(ReusableTimeout(0.01), 0)
    await asyncio.sleep(0.05)
    assert asyncio.current_task().cancelling() == 0


async def test_a_later_block_gets_its_whole_time_and_no_more():
    limit, clock = ReusableTimeout(0.2), asyncio.get_running_loop().time
    await wait_within(limit, 0)
    await asyncio.sleep(0.1)
    began = clock()
    with pytest.raises(TimeoutError):
        await wait_within(limit, 60)
    assert clock() - began > 0.19


async def test_a_cancellation_that_comes_with_the_timeout_is_not_swallowed():
    async def cancelled_as_it_expires():
        with ReusableTimeout(0.01):
            try:
                await asyncio.sleep(60)
            finally:
                asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(cancelled_as_it_expires())
