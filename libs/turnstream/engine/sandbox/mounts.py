"""The files that a sandbox shows. Apart from the game's folder, they depend on the host alone."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox.choice import private_paths

PATH = "/usr/local/bin:/usr/bin:/bin"
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/etc/ld.so.cache"),
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib"),
)
PACKAGES = Path("/run/python")
"""Where a Python program finds the engine and msgspec."""


class Mounts(NamedTuple):
    command: list[str]
    """The command as it is run inside, which begins with the real path of its program."""
    sources: dict[Path, Path]
    """For each path inside, the host's file or directory that is shown there."""


def system() -> dict[Path, Path]:
    return {Path(path): Path(path) for path in _SYSTEM if os.path.exists(path)}


def mounts_for(command: Sequence[str], folder: Path) -> Mounts:
    """Raises `BadInput` if the program is not to be had, or if something private would show."""
    name, *arguments = command
    sources = system()
    if name in (sys.executable, "python", "python3"):
        program, arguments = Path(sys.executable).resolve(), ["-S", *arguments]
        sources |= _installation(program) | _python_libraries()
    elif name == "node" and (node := shutil.which(name)):
        program = Path(node).resolve()
        sources |= _installation(program)
    elif "/" in name:
        program = folder / name
    elif found := shutil.which(name, path=PATH):
        program = Path(found).resolve()
    else:
        raise BadInput(f"the sandbox has no program {name!r}; it looks in {PATH}")
    sources[folder] = folder
    _refuse_private(list(sources.values()))
    return Mounts([str(program), *arguments], sources)


def _installation(program: Path) -> dict[Path, Path]:
    """An interpreter and its shared libraries, which may lie under a home directory."""
    return {path: path for path in (program, program.parent.parent / "lib") if path.exists()}


def _python_libraries() -> dict[Path, Path]:
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    ours = Path(__file__).parents[2]
    return {
        standard: standard,
        PACKAGES / "msgspec": Path(msgspec.__file__).parent,
        **{
            PACKAGES / "turnstream" / name: ours / name
            for name in ("engine", "contracts", "compat")
        },
    }


def _refuse_private(sources: list[Path]) -> None:
    shown = [source.resolve() for source in sources]
    for private in private_paths():
        for source in shown:
            if private.is_relative_to(source) and private.exists():
                raise BadInput(
                    f"a stranger's game would see {source}, and with it {private}; "
                    "keep the two apart"
                )
