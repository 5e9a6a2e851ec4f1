"""The command line of `turnstream dev`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from turnstream.cli.dev.folder import checked_folder
from turnstream.cli.dev.script import Flags
from turnstream.runtime.settings import ServerSettings

# The port is not that of `up`, so that the two can run side by side, and share no browser storage.
DEFAULT_PORT = 8100


def dev(
    path: Path,
    /,
    *,
    seats: Annotated[int | None, Parameter(alias="--players")] = None,
    option: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
) -> None:
    """Play the game in a folder, and replay your moves whenever you save a file.

    Parameters
    ----------
    path
        The game's folder. The game need not be installed, and runs with no sandbox.
    seats
        The number of seats, all of them yours. By default, the fewest that the game allows.
    option
        KEY=VALUE, once for each of the game's options; cards=FILE plays with an edited card set.
    host
        The address to listen on. To play on a phone, give this computer's address on your network.
    port
        The port to listen on. With 0, any free one.
    """
    ServerSettings(port=port).check()
    folder = checked_folder(path)
    from turnstream.cli.dev import system  # It is slow to import, and so comes after the checks.

    system.run(folder, Flags(seats, option), host, port)
