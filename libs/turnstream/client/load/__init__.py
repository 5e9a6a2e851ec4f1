"""The load generator behind `turnstream load` and the benchmark."""

from turnstream.client.load.driver import Load, LoadTable, Measurement
from turnstream.client.load.hosted import HostedTable
from turnstream.client.load.transport import Http, Link

__all__ = ["HostedTable", "Http", "Link", "Load", "LoadTable", "Measurement"]
