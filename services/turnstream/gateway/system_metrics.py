"""Metrics of the whole system, which every gateway reports beside its own.

A service that is down cannot report its own lag, so it is read from Redis.
"""

import time
from collections.abc import Iterator

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from turnstream.runtime.survey import Survey, WaitingTables, survey
from turnstream.store.connection import OUTAGE, Connection

_FRESH_SECONDS = 2
_TROUBLES = ("archive", "backup", "rewrite")


class SystemMetrics:
    def __init__(self, redis: Connection) -> None:
        self._redis = redis
        self._survey: Survey | None = None
        self._fresh_until = 0.0
        self._waiting = WaitingTables()

    async def render(self) -> bytes:
        if time.monotonic() > self._fresh_until:
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
            try:
                self._survey = await survey(self._redis, self._waiting)
            except OUTAGE:
                self._survey = None
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        found = self._survey
        yield GaugeMetricFamily("turnstream_redis_up", "Whether Redis answers.", found is not None)
        if found is None:
            return
        yield CounterMetricFamily("turnstream_system_moves", "Moves at all tables.", found.moves)
        yield CounterMetricFamily("turnstream_system_tables", "Tables made.", found.tables)
        yield GaugeMetricFamily("turnstream_partitions", "The partition count.", found.partitions)
        yield GaugeMetricFamily("turnstream_dead_letters", "Dead letters.", found.dead_letters)
        yield GaugeMetricFamily(
            "turnstream_stopped_tables", "Tables that a fault has stopped.", found.stopped_tables
        )
        yield from _of_faults(found)
        workers, unheld, lag, waiting = (
            GaugeMetricFamily(f"turnstream_{name}", text, labels=["service"])
            for name, text in (
                ("workers", "Live processes."),
                ("partitions_unheld", "Partitions that no worker holds."),
                ("consumer_lag_seconds", "The age of the oldest message not yet dealt with."),
                ("waiting_tables", "Running tables whose game has no service."),
            )
        )
        for service in found.services:
            workers.add_metric([service.name], len(service.workers))
            if service.holders:
                unheld.add_metric([service.name], service.holders.count(None))
                lag.add_metric([service.name], service.lag_seconds)
            if "@" in service.name:
                waiting.add_metric([service.name], service.waiting_tables)
        yield from (workers, unheld, lag, waiting)


def _of_faults(found: Survey) -> Iterator[Metric]:
    yield GaugeMetricFamily(
        "turnstream_bot_wait_seconds", "The longest wait of a bot to move.", found.bot_wait_seconds
    )
    yield GaugeMetricFamily("turnstream_redis_full", "Whether Redis is full.", found.redis_full)
    trouble = GaugeMetricFamily("turnstream_trouble", "Whether a job is failing.", labels=["kind"])
    for kind in _TROUBLES:
        trouble.add_metric([kind], kind in found.troubles)
    yield trouble
