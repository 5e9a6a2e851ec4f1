"""A stranger's program reaches nothing, stays within its limits, and fails alone."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.sandbox import needs_node, needs_sandbox
from tests.support.waiting import eventually
from turnstream.engine.errors import BadInput
from turnstream.engine.programs.child import Child, ProgramFailed
from turnstream.engine.sandbox import choice, limits
from turnstream.writer import watchdog

pytestmark = needs_sandbox

ROGUE = Path(__file__).parents[2] / "fixtures" / "rogue" / "rogue.py"
COMMAND = [sys.executable, "rogue.py"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNSTREAM_PRIVATE_PATHS", "")
    monkeypatch.delenv(choice.OFF, raising=False)
    (tmp_path / "game").mkdir()
    shutil.copy(ROGUE, tmp_path / "game")
    return tmp_path / "game"


@pytest.fixture
def child(folder):
    with closing(Child(COMMAND, folder)) as child:
        yield child


def ask(child, *attempt, seconds=30):
    return json.loads(child.ask(json.dumps(attempt).encode(), seconds))


def processes_in(folder):
    """Those that work in the folder or name it, as the program and bubblewrap do."""
    found = psutil.process_iter(["cwd", "cmdline"])
    return [one for one in found if str(folder) in (one.info["cwd"], *(one.info["cmdline"] or ()))]


def test_what_a_bare_process_can_do_is_stopped(folder, child, tmp_path, monkeypatch):
    monkeypatch.setenv("TURNSTREAM_REDIS", "redis://:hunter2@localhost")
    monkeypatch.chdir(tmp_path)
    secret = tmp_path / "signing.key"
    secret.write_text("hunter2")
    (folder / "link").symlink_to(secret)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server("game/redis.sock", family=socket.AF_UNIX) as unix,
        secret.open() as file,
    ):
        os.set_inheritable(file.fileno(), True)
        attempts = [
            ("read", str(secret)),
            ("read", "../signing.key"),
            ("read", "link"),
            ("read", f"/proc/{os.getpid()}/root{secret}"),
            ("read", __file__),
            ("write", "planted"),
            ("change_mode", "rogue.py"),
            ("connect", listener.getsockname()[1]),
            ("connect_unix", "redis.sock"),
            ("see_process", os.getpid()),
            ("use_descriptor", file.fileno(), secret.stat().st_ino),
            ("fork",),
            ("spawn",),
            ("shared_memory",),
            ("memory_file",),
            ("kernel_queue",),
            ("open_files", limits.OPEN_FILES),
            ("write", str(tmp_path / "large"), 17),
        ]
        assert [one for one in attempts if "stopped" not in ask(child, *one)] == []
        assert "hunter2" not in str(ask(child, "environment"))
        assert {path.name for path in tmp_path.iterdir()} == {"game", "signing.key"}
        for one in (listener, unix):
            one.setblocking(False)
            with pytest.raises(BlockingIOError):
                one.accept()

        lines = "".join(json.dumps(one) + "\n" for one in [*attempts, ("environment",)])
        bare = subprocess.run(
            COMMAND, cwd=folder, input=lines, text=True, capture_output=True, close_fds=False
        )
        answers = [json.loads(line) for line in bare.stdout.splitlines()]
        assert [list(one) for one in answers] == [["done"]] * (len(attempts) + 1)
        assert "hunter2" in str(answers[-1])
        for one in (listener, unix):
            one.accept()[0].close()


def test_scratch_space_is_the_only_place_to_write_and_goes_with_the_process(child):
    for path in ("/planted", "/dev/planted", "/run/python/planted"):
        assert "stopped" in ask(child, "write", path)
    assert "No such file" in ask(child, "read", "/etc/passwd")["stopped"]
    ask(child, "write", "/tmp/note")
    assert ask(child, "read", "/tmp/note") == {"done": "x"}
    child.close()
    assert "stopped" in ask(child, "read", "/tmp/note")


@pytest.mark.parametrize(
    ("attempt", "seconds", "cause"),
    [
        (("spin_natively",), 0.2, "did not answer within 0.2 s"),
        (("then_wait", "hoard", 544), 30, "more than 512 MiB of memory"),
        (("then_wait", "threads", 70), 30, "more than 64 threads"),
        (("then_wait", "files", "/tmp", 1100), 30, "more than 1000 files"),
        (("flood", 5), 30, "answer of more than 4 MiB"),
        (("chatter",), 30, "no answer .*debugging"),
    ],
)
def test_past_a_limit_the_sandbox_is_killed_and_starts_afresh(
    child, folder, attempt, seconds, cause
):
    ask(child, "echo")
    assert processes_in(folder)
    with pytest.raises(ProgramFailed, match=cause):
        ask(child, *attempt, seconds=seconds)
    eventually(lambda: not processes_in(folder), 5)
    assert ask(child, "echo", "again") == {"done": "again"}


def test_within_the_limits_nothing_is_in_the_way(child):
    for attempt in [("hoard", 128), ("threads", 40), ("complain", "noise", 100_000)]:
        assert ask(child, *attempt) == {"done": None}
    assert ask(child, "echo", "x" * 3_000_000) == {"done": "x" * 3_000_000}


def test_a_program_that_does_not_read_cannot_hold_its_caller(child):
    ask(child, "stop_reading")
    with pytest.raises(ProgramFailed, match="did not answer"):
        ask(child, "echo", "x" * 1_000_000, seconds=0.2)


def test_work_between_calls_ends_the_program_and_fails_no_call(child, folder, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_CPU_SECONDS", 0.1)
    ask(child, "spin_after_answering")
    eventually(lambda: not processes_in(folder), 8)
    assert ask(child, "echo", "next") == {"done": "next"}


def test_the_error_has_the_tail_of_this_calls_stderr_without_control_characters(child):
    with pytest.raises(ProgramFailed, match="ended with status 3") as caught:
        ask(child, "complain", "\x1b[2J\x9b\u202e\rline\n", 10_000, 3)
    said = str(caught.value)
    assert said.endswith("line") and len(said) < 2100 and said.replace("\n", "").isprintable()


def test_the_watchdog_counts_a_call_but_not_the_start(folder, monkeypatch):
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.1)
    dog = watchdog.Watchdog()
    earlier = signal.getsignal(signal.SIGALRM)
    with closing(Child([*COMMAND, "0.9"], folder)) as slow:
        dog.start()
        try:
            with dog:
                assert ask(slow, "echo", 1) == {"done": 1}
            with pytest.raises(watchdog.TookTooLong), dog:
                ask(slow, "spin_natively")
        finally:
            dog.stop()
            signal.signal(signal.SIGALRM, earlier)
        eventually(lambda: not processes_in(folder), 5)


PARENT = """
import os, pathlib, sys
from turnstream.engine.programs.child import Child
child = Child([sys.executable, "rogue.py"], pathlib.Path(os.environ["FOLDER"]))
child.ask(b'["write", "/tmp/note"]')
if not os.fork():
    print(child.ask(b'["read", "/tmp/note"]').decode(), flush=True)
    sys.exit()
os.wait()
print(child.ask(b'["read", "/tmp/note"]').decode(), flush=True)
print(child.ask(b'["stop_reading"]').decode(), flush=True)
input()
"""


def test_a_fork_has_a_program_of_its_own_and_a_program_dies_with_its_parent(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = {**os.environ, "FOLDER": str(folder)}
    with subprocess.Popen([sys.executable, "-c", PARENT], env=env, **pipes) as parent:
        answers = [list(json.loads(parent.stdout.readline())) for _ in range(3)]
        assert answers == [["stopped"], ["done"], []]
        assert processes_in(folder)
        parent.kill()
    eventually(lambda: not processes_in(folder), 5)


def test_neither_a_command_nor_a_folder_can_bring_private_files_in(folder, tmp_path, monkeypatch):
    tool = tmp_path / "tools" / "bin" / "tool"
    tool.parent.mkdir(parents=True)
    shutil.copy(shutil.which("cat"), tool)
    monkeypatch.setenv("PATH", f"{tool.parent}:{os.environ['PATH']}")
    with pytest.raises(BadInput, match="the sandbox has no program 'tool'"):
        Child(["tool"], folder)
    for path in (str(tool), "../tools/bin/tool"):
        with pytest.raises(ProgramFailed, match="No such file"):
            Child([path], folder).ask(b"hello")

    (folder / "data").mkdir()
    choice.keep_private(folder / "data")
    with pytest.raises(BadInput, match=f"and with it {folder}/data"):
        Child(COMMAND, folder)
    monkeypatch.setenv("HOME", str(tmp_path / "tools"))
    with pytest.raises(BadInput, match=f"and with it {tmp_path}/tools"):
        Child(COMMAND, tmp_path / "tools")


@needs_node
def test_node_survives_much_garbage_but_not_a_hoard(folder):
    script = """const held = [];
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      for (let n = 0; n < 20; n++) held[line === "hoard" ? n : 0] = Buffer.alloc(30e6, 1);
      setTimeout(() => console.log("done"), line === "hoard" ? 20000 : 0);
    });"""
    with closing(Child(["node", "-e", script], folder)) as node:
        assert node.ask(b"litter", 30) == b"done"
        with pytest.raises(ProgramFailed, match="512 MiB of memory"):
            node.ask(b"hoard", 30)


def test_without_a_sandbox_a_program_runs_only_on_the_operators_word(folder, tmp_path, monkeypatch):
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'bwrap: No permissions to create namespace' >&2; exit 1")
    refusing.chmod(0o755)
    for program, cause in ((refusing, "No permissions"), (tmp_path / "gone", "cannot be run")):
        monkeypatch.setenv(choice.BUBBLEWRAP, str(program))
        with pytest.raises(BadInput, match=f"no sandbox .*{cause}.* --no-sandbox"):
            Child(COMMAND, folder)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(BadInput, match="needs Linux"):
        Child(COMMAND, folder)

    monkeypatch.setenv(choice.OFF, "1")
    monkeypatch.setenv("TURNSTREAM_REDIS", "redis://:hunter2@localhost")
    with closing(Child(COMMAND, folder)) as bare:
        assert "done" in ask(bare, "read", str(refusing))
        assert "hunter2" not in str(ask(bare, "environment"))
        with pytest.raises(ProgramFailed, match="did not answer"):
            ask(bare, "spin_natively", seconds=0.2)
    assert not processes_in(folder)
