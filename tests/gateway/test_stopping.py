"""A gateway that is told to stop."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import redis

from tests.support.playing import refusal
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.store import keys


def test_a_request_that_is_still_waiting_gets_a_503_and_no_error_is_logged(tmp_path):
    with System(tmp_path) as system, ThreadPoolExecutor() as threads:
        system.up()
        ada, store = system.player(patience=0), redis.Redis.from_url(system.redis_url)
        table = ada.create_table("dragon", 2)
        members = (one.decode().split() for one in store.zrange(keys.MEMBERS, 0, -1))
        pids = {service: int(process.split("-")[-2]) for service, process in members}
        os.kill(pids["sessions"], signal.SIGSTOP)
        try:
            waiting = threads.submit(refusal, ada.add_bot, table)
            eventually(lambda: any(map(store.xlen, store.keys("ts:*:commands:sessions"))))
            os.kill(pids["gateway"], signal.SIGTERM)
            error = waiting.result()
        finally:
            os.kill(pids["sessions"], signal.SIGCONT)
            store.close()
        assert (error.status, error.code) == (503, "timeout")
        assert '"level": "error"' not in system.output()
