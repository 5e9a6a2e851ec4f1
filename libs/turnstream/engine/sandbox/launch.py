"""Starts a program under bubblewrap, or without it if the operator has said so."""

import os
import platform
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox import choice, limits, mounts, syscalls

_ENVIRONMENT = {
    "PATH": mounts.PATH,
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONPATH": str(mounts.PACKAGES),
    # Node is to collect its garbage before it reaches the cap, whatever the machine's size.
    "NODE_OPTIONS": f"--max-old-space-size={limits.MEMORY // limits.MIB * 3 // 4}",
}
# Without a sandbox, these let a version manager's shim find its interpreter.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
_NOBODY = "65534"


class NoSandbox(BadInput):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"there is no sandbox for a stranger's game, since {cause}; "
            f"if you trust the game, pass --no-sandbox or set {choice.OFF}=1"
        )


class Started(NamedTuple):
    process: "subprocess.Popen[bytes]"
    """It leads a process group, and killing that group ends the whole sandbox."""
    meter: limits.Meter | None


def start(command: Sequence[str], folder: Path) -> Started:
    """Raises `BadInput` if there is no sandbox, or if this program cannot be given one."""
    if choice.is_off():
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return Started(_popen(command, cwd=folder, env=inherited), None)
    bubblewrap = working_bubblewrap()
    return _start_under(bubblewrap, mounts.mounts_for(command, folder), folder)


def working_bubblewrap() -> str:
    """Raises `NoSandbox`, with the cause, unless a sandbox can be made here."""
    if sys.platform != "linux" or platform.machine() not in syscalls.MACHINES:
        raise NoSandbox("it needs Linux on x86-64 or ARM64")
    return _tried(os.environ.get(choice.BUBBLEWRAP))


@cache
def _tried(_named: str | None) -> str:
    if not (bubblewrap := choice.bubblewrap()):
        raise NoSandbox(f"bubblewrap {choice.OLDEST_BUBBLEWRAP} or later is not on PATH")
    if not limits.children_file(os.getpid()).exists():
        raise NoSandbox("this kernel does not list a process's children in /proc")
    try:
        trial, _ = _start_under(bubblewrap, mounts.Mounts(["true"], mounts.system()), Path("/"))
    except OSError as error:
        raise NoSandbox(f"{bubblewrap} cannot be run ({error.strerror})") from None
    _, said = trial.communicate()
    if trial.returncode:
        cause = " ".join(said.decode(errors="replace").split())
        raise NoSandbox(f"bubblewrap, which needs user namespaces, fails here ({cause})")
    return bubblewrap


def _start_under(bubblewrap: str, shown: mounts.Mounts, folder: Path) -> Started:
    with ExitStack() as stack:
        (rules, rules_in), (info_out, info), (gate, _) = (_pipe(stack) for _ in range(3))
        with rules_in:
            rules_in.write(syscalls.seccomp_filter(platform.machine()))
        passed = {
            "--seccomp": rules.fileno(),
            "--info-fd": info.fileno(),
            "--block-fd": gate.fileno(),
        }
        flags = [str(word) for pair in passed.items() for word in pair]
        command = [bubblewrap, *flags, *_arguments(shown, folder)]
        process = _popen(command, env=_ENVIRONMENT, pass_fds=list(passed.values()))
        info.close()
        # Bubblewrap names its first process, and then waits until the gate's pipe is closed.
        try:
            pid = msgspec.json.decode(info_out.read())["child-pid"]
            limits.impose(pid)
        except (msgspec.DecodeError, ProcessLookupError):
            return Started(process, None)  # Bubblewrap has failed, and says why on stderr.
        except BaseException:
            kill(process)
            process.communicate()
            raise
        return Started(process, limits.Meter(pid))


def _arguments(shown: mounts.Mounts, folder: Path) -> list[str]:
    words = ["--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--uid", _NOBODY, "--gid", _NOBODY, "--hostname", "sandbox"]
    words += ["--size", str(limits.SCRATCH), "--tmpfs", "/tmp"]
    for device in ("/dev/null", "/dev/random", "/dev/urandom"):
        words += ["--dev-bind", device, device]
    for place, source in sorted(shown.sources.items()):
        if not any(parent in shown.sources for parent in place.parents):
            words += ["--ro-bind", str(source), str(place)]
    # There is no real /proc, but the loader finds an interpreter's libraries through this link.
    words += ["--symlink", shown.command[0], "/proc/self/exe"]
    return [*words, "--remount-ro", "/", "--chdir", str(folder), "--", *shown.command]


def _pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return stack.enter_context(open(reading, "rb")), stack.enter_context(open(writing, "wb"))


def _popen(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    # In a session of its own, the program has no terminal to type into.
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, 0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True, **options
    )


def kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
