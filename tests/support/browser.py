"""A real browser, and a player's tab in it."""

import json
import random
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.quick import skip_if_quick
from tests.support.waiting import eventually

DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`))"""
_MY_TURN = '.ts-game[data-turn="mine"] .ts-board[aria-busy="false"]'
_OVER = '.ts-game[data-status="finished"]'
_CLICKABLE = ".ts-board :is([data-move], [data-step]):not(:disabled):visible"


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own."""
    skip_if_quick()
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """A browser with storage of its own. `player` is a client, or None for a visitor."""

    def __init__(self, browser, url, player=None, size=DESKTOP, theme="light", language="en"):
        stored = [{"name": "token", "value": json.dumps(player.token)}] if player else []
        self.context = browser.new_context(
            base_url=url,
            viewport=size,
            color_scheme=theme,
            locale=language,
            has_touch=size == PHONE,
            reduced_motion="reduce",
            storage_state={"cookies": [], "origins": [{"origin": url, "localStorage": stored}]},
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(_REPORT_VIOLATIONS)
        self.page = self.context.new_page()
        self._errors = []
        self._tolerated = []
        self.page.on("pageerror", lambda error: self._errors.append(error.stack or str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location.get('url')})")

    def tolerate(self, *texts):
        """Console errors with these words in them are expected."""
        self._tolerated += texts

    @property
    def errors(self):
        return [one for one in self._errors if not any(text in one for text in self._tolerated)]

    def close(self):
        self.context.close()
        assert not self.errors, self.errors

    def go(self, path):
        self.page.goto(path)
        self.page.locator("main > :not(.ts-loading)").first.wait_for()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def open_panel(self, name):
        self.page.get_by_role("tab", name=name).click()

    @property
    def version(self):
        return int(self.page.locator(".ts-game").get_attribute("data-version"))

    def wait_for_turn(self):
        """True once this player is asked to move, and False once the game is over."""
        found = self.page.locator(f"{_MY_TURN}, {_OVER}")
        return found.get_attribute("data-status") is None

    def click_move(self, chance):
        """Clicks the board at random, through any steps, until a move is sent."""
        clickable = self.page.locator(_CLICKABLE)
        for steps in range(50):
            sends = clickable.evaluate_all("all => all.map((one) => 'move' in one.dataset)")
            assert sends, f"the board offers nothing to click; errors: {self.errors}"
            moves = [place for place, is_move in enumerate(sends) if is_move]
            place = chance.choice(moves if steps and moves else range(len(sends)))
            clickable.nth(place).click()
            if sends[place]:
                return
        raise AssertionError("50 steps on the board led to no move")

    def expect_a_move_in_sight(self):
        in_sight = """(all) => all.map((one) => one.getBoundingClientRect())
            .some((box) => box.bottom > 0 && box.top < innerHeight)"""
        eventually(lambda: self.page.locator(_CLICKABLE).evaluate_all(in_sight))

    def play(self, moves=None, seed=0, on_turn=None):
        """Clicks so many moves, or to the end of the game, and returns how many.

        `on_turn()` is called before each. If it returns True, it has made the move itself.
        """
        chance, made = random.Random(seed), 0
        while made != moves and self.wait_for_turn():
            if not (on_turn and on_turn()):
                self.click_move(chance)
            made += 1
            assert not self.errors, self.errors
        return made

    def assert_accessible(self):
        """axe finds nothing serious, and the page does not scroll sideways."""
        # To preload styles, axe would copy them inline, which the page's policy forbids.
        options = {"preload": False, "resultTypes": ["violations"]}
        found = Axe().run(self.page, options=options).response["violations"]
        serious = [
            (one["id"], [(node["html"][:160], node["failureSummary"]) for node in one["nodes"][:3]])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]
        assert not serious, serious
        overhang = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
        assert self.page.evaluate(overhang) <= 0

    def screenshot(self, path, full_page=True):
        self.page.screenshot(path=path, full_page=full_page)
