"""Finding bubblewrap for strangers' games, or fetching conda-forge's build of it once."""

import os
import sys

from turnstream.cli.embedded.fetching import fetch
from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox import choice
from turnstream.runtime.paths import default_data


def provide_bubblewrap() -> None:
    """Names a bubblewrap in the environment, if one is needed and can be had.

    A failure only warns, since the command may never start a stranger's game.
    """
    if choice.is_off() or sys.platform != "linux":
        return
    choice.keep_private(default_data())
    package = f"bubblewrap >={choice.OLDEST_BUBBLEWRAP}"
    try:
        found = choice.bubblewrap() or fetch("bubblewrap", "bwrap", package, "bubblewrap")
        os.environ[choice.BUBBLEWRAP] = str(found)
    except BadInput as error:
        print(f"turnstream: {error}", file=sys.stderr)
