"""A running `turnstream dev`, and an author who edits its game."""

import os
import re
import signal

import httpx

from tests.support.quick import skip_if_quick
from tests.support.system import Process
from tests.support.waiting import eventually
from turnstream.client import Client


def save(path, text):
    """Saves as many editors do: into another file, which is then renamed."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, "utf-8")
    os.replace(draft, path)


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


class Dev:
    """Its temporary files go in `scratch`, and its output beside the game's folder."""

    def __init__(self, folder, scratch, *flags):
        skip_if_quick()
        output = folder.with_name(f"{folder.name}.log")
        self.process = Process(["dev", folder, "--port", 0, *flags], output, {"TMPDIR": scratch})

    def __enter__(self):
        def link():
            assert self.process.popen.poll() is None, self.output()
            return re.search(r"Open ((\S+)/#dev=(\S+))\n", self.output())

        try:
            self.link, self.url, self.token = eventually(link, 90).groups()
        except BaseException:
            self.process.stop()
            raise
        self.client = Client(self.url, self.token)
        self._http = httpx.Client(
            base_url=self.url, headers={"authorization": f"Bearer {self.token}"}, timeout=60
        )
        return self

    def __exit__(self, *_):
        self.client.close()
        self._http.close()
        self.process.stop()

    def output(self):
        return self.process.output.read_text()

    def status(self):
        """The status, once the game is not being loaded."""

        def settled():
            status = self._http.get("/dev/status").json()["status"]
            return not status["loading"] and status

        return eventually(settled, 90)

    def deal(self):
        self._http.post("/dev/deal").raise_for_status()

    def status_after(self, action, *arguments):
        """Does something, and returns the first status that differs from the last."""
        before = self.status()
        action(*arguments)
        return eventually(lambda: (now := self.status()) != before and now, 90)

    def interrupt(self):
        """Returns the exit status."""
        self.process.popen.send_signal(signal.SIGINT)
        return self.process.popen.wait(20)
