"""The scoring service."""

from turnstream.contracts.services import SCORING
from turnstream.readmodels.keeper import ReadModelKeeper
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service


async def main(service: Service) -> None:
    await share_partitions(service, SCORING, ReadModelKeeper(service, SCORING).serve)
