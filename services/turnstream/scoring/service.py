"""The scoring service."""

from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.projector import Projector
from turnstream.runtime.service import Service
from turnstream.scoring.scores import Scores


async def main(service: Service) -> None:
    projector = Projector(service, Scores(service.redis, service.logs))
    await share_partitions(service, "scoring", projector.serve)
