"""The projections service."""

from turnstream.projections.lists import Lists
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.projector import Projector
from turnstream.runtime.service import Service


async def main(service: Service) -> None:
    projector = Projector(service, Lists(service.redis, service.logs))
    await share_partitions(service, "projections", projector.serve)
