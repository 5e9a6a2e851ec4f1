"""An ordinary Firefox, and a player's tab in it.

Playwright cannot drive Firefox ESR, and Debian has no geckodriver, so this speaks the few commands
of WebDriver BiDi that the journeys need.
"""

import fcntl
import itertools
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import platformdirs
import pytest
from websockets.sync.client import connect

from tests.support.browser import OUT_OF_VIEW
from tests.support.quick import skip_if_quick
from tests.support.waiting import eventually

# conda-forge's Firefox does not name the libraries that it needs.
_PACKAGES = ["firefox", "gtk3", "alsa-lib", "dbus"]
_PATIENCE = 60
_FIND = """[...document.querySelectorAll(css)].filter((one) => one.checkVisibility()
    && (!name || (one.ariaLabel ?? one.innerText.trim()) === name))"""
ARROW_RIGHT = "\ue014"


def firefox_program():
    """The Firefox on PATH, or else conda-forge's, which is fetched once and needs no root."""
    if found := shutil.which("firefox-esr") or shutil.which("firefox"):
        return found
    prefix = platformdirs.user_cache_path("turnstream") / "firefox"
    prefix.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            _download(prefix)
            (prefix / "complete").touch()
    return str(prefix / "bin" / "firefox")


def _download(prefix):
    install = [sys.executable, "-m", "turnstream.cli.embedded.conda", prefix, *_PACKAGES]
    for command in (install, [prefix / "bin" / "firefox", "--version"]):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or ["no cause given"])[-1]
            pytest.fail(f"Install Firefox so that it is on PATH; conda-forge's failed: {cause}")


@contextmanager
def firefox(profile):
    """Runs Firefox with its profile in that empty folder."""
    skip_if_quick()
    (profile / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')
    command = [firefox_program(), "--headless", "--profile", profile, "--remote-debugging-port=0"]

    def address():
        assert process.poll() is None, (profile / "output").read_text()
        with suppress(FileNotFoundError, ValueError):
            return json.loads((profile / "WebDriverBiDiServer.json").read_text())

    with (
        (profile / "output").open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            url = "ws://{ws_host}:{ws_port}/session".format(**eventually(address, _PATIENCE))
            with connect(url, proxy=None, max_size=None, ping_interval=None) as socket:
                yield Session(socket)
        finally:
            process.terminate()


class Session:
    """`errors` collects what the pages throw, or log as an error."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method, **params):
        asked = next(self._ids)
        self._socket.send(json.dumps({"id": asked, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE))).get("id") != asked:
            entry = message.get("params", {})
            # Firefox also logs a socket that the page has closed before it was open.
            if entry.get("level") == "error" and "ws://" not in entry["text"]:
                self.errors.append(entry["text"])
        assert message["type"] == "success", message
        return message["result"]


class FirefoxTab:
    """A window with storage of its own. An element is given by a CSS selector, and perhaps by its
    label or text."""

    def __init__(self, session, address, size):
        self._session = session
        self._user = session.call("browser.createUserContext")["userContext"]
        made = session.call("browsingContext.create", type="window", userContext=self._user)
        self._context = made["context"]
        self._call("browsingContext.setViewport", viewport=size)
        self._call("browsingContext.navigate", url=address, wait="complete")

    def close(self):
        self._session.call("browser.removeUserContext", userContext=self._user)

    @property
    def token(self):
        """The token in the cookie, with which a script can act as this tab's player."""
        own = {"type": "context", "context": self._context}
        (cookie,) = self._session.call("storage.getCookies", partition=own)["cookies"]
        return cookie["value"]["value"]

    def _call(self, method, **params):
        return self._session.call(method, context=self._context, **params)

    def evaluate(self, expression):
        answer = self._session.call(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def each(self, function, css, name=None):
        """What a JavaScript function makes of the list of the elements that are shown."""
        return self.evaluate(
            f"((css, name) => ({function})({_FIND}))(...{json.dumps([css, name])})"
        )

    def count(self, css, name=None):
        return self.each("(all) => all.length", css, name)

    def wait_for(self, css, name=None):
        eventually(lambda: self.count(css, name), _PATIENCE, f"{css} {name}")

    def assert_in_view(self, css, name=None):
        self.wait_for(css, name)
        with suppress(AssertionError):
            eventually(lambda: not self.each(OUT_OF_VIEW, css, name), 5)
        assert not self.each(OUT_OF_VIEW, css, name)

    def press(self, name=None, css=":is(a, button):not(:disabled, [aria-disabled=true])", place=0):
        """Clicks an element where it is, after checking that it is in view."""
        self.assert_in_view(css, name)
        box = self.each(f"(all) => all[{place}].getBoundingClientRect()", css, name)
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        self._act(
            "pointer",
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        )
        # Firefox would count the next click at this place as the second of a double click.
        self._call("input.releaseActions")

    def type(self, keys):
        self._act(
            "key", *({"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp"))
        )

    def _act(self, device, *actions):
        self._call(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )
