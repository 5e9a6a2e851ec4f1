"""Installs programs from conda-forge: `python -m turnstream.cli.embedded.conda DIR SPEC…`."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    platform = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=platform)
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    # rattler's threads can crash the interpreter while it shuts down, so skip the shutdown.
    os._exit(0)
