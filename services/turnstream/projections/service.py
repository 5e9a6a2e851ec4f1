from turnstream.runtime.service import Service


async def main(service: Service) -> None:
    await service.be_present("projections")
