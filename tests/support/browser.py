"""A real browser, and a player's tab in it."""

import json
import random
import shutil
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.quick import skip_if_quick
from tests.support.waiting import eventually

DESKTOP = {"width": 1360, "height": 900}
LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 640}
PATIENCE_MS = 60_000

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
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
_CHOICE = "[data-choice] :is([data-move], [data-step]):not(:disabled):visible"

# Picks a button and clicks it in one go, since the board may be drawn anew at any moment.
_CLICK_ONE = """async (all, [fraction, preferMoves]) => {
    const moves = all.filter((one) => "move" in one.dataset);
    const among = preferMoves && moves.length ? moves : all;
    const button = among[Math.floor(fraction * among.length)];
    if (!button) return null;
    button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    await new Promise((drawn) => setTimeout(drawn));
    return moves.includes(button);
}"""

# Lists what is wrong with each element: it reaches outside the screen or a box that clips it, or
# something else lies on top of it. Nothing here scrolls.
OUT_OF_VIEW = """(all) => all.flatMap((element) => {
    const box = element.getBoundingClientRect();
    const fault = (what) => [`${what}: ${element.outerHTML.slice(0, 160)}`];
    const within = ({ left, top, right, bottom }) => box.left >= left - 1 && box.top >= top - 1
        && box.right <= right + 1 && box.bottom <= bottom + 1;
    if (!box.width || !box.height) return fault("not shown");
    if (!within({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }))
        return fault(`outside the screen at ${Math.round(box.top)}..${Math.round(box.bottom)}`);
    for (let outer = element.parentElement; outer !== document.body; outer = outer.parentElement) {
        const clips = getComputedStyle(outer).overflowY !== "visible";
        if (clips && !within(outer.getBoundingClientRect()))
            return fault(`cut off by ${outer.className}`);
        if (outer.matches("dialog")) break;
    }
    for (const down of [0.15, 0.5, 0.85]) {
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height * down);
        if (!element.contains(top) && !top?.contains(element))
            return fault(`covered by ${top?.outerHTML.slice(0, 80)}`);
    }
    return [];
})"""


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own. The headless shell opens tabs faster."""
    skip_if_quick()
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """A browser with storage of its own. `player` is a client, or None for a visitor.

    Moves need no confirmation, unless `confirm` is True, or None for the device's default.
    """

    def __init__(
        self, browser, url, player=None, size=DESKTOP, theme="light", language="en", confirm=False
    ):
        kept = {"token": player and player.token, "confirm": confirm}
        stored = [{"name": k, "value": json.dumps(v)} for k, v in kept.items() if v is not None]
        self.url, origin = url, "/".join(url.split("/")[:3])
        self.context = browser.new_context(
            base_url=url,
            viewport=size,
            locale=language,
            has_touch=size["width"] < 500,
            storage_state={"cookies": [], "origins": [{"origin": origin, "localStorage": stored}]},
            color_scheme=theme,
            reduced_motion="reduce",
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
        self.page.goto(self.url + path if path.startswith("/") else path)
        self.page.locator("main > :not(.ts-loading)").first.wait_for()
        return self

    @property
    def token(self):
        """The token in the cookie, with which a script can act as this tab's player."""
        (cookie,) = self.context.cookies()
        return cookie["value"]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def open_panel(self, name):
        """Opens a panel, which on a phone means raising its sheet first."""
        self.page.locator(".ts-game, .ts-waiting").wait_for()
        if not self.page.locator(".ts-side").count():
            self.press(self.page.locator(".ts-bar [aria-expanded]").first)
        self.press(self.page.get_by_role("tab", name=name))

    def assert_in_view(self, *locators):
        """Each of these elements is on the screen, whole and not covered, with no scrolling."""
        for locator in locators:
            locator.first.wait_for(state="attached")
            # The page has a moment to draw what it has just been told.
            deadline = time.monotonic() + 5
            while faults := locator.evaluate_all(OUT_OF_VIEW):
                assert time.monotonic() < deadline, faults
                time.sleep(0.05)

    def press(self, target):
        """Clicks a button, given by its name or its locator, where a player would find it.

        Playwright's own click would scroll to the button, and so hide that it was out of view.
        """
        locator = self.button(target) if isinstance(target, str) else target
        expect(locator).to_be_enabled()
        self.assert_in_view(locator)
        locator.click(scroll="none")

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
            sent = clickable.evaluate_all(_CLICK_ONE, [chance.random(), steps > 0])
            assert sent is not None, f"the board offers nothing to click; errors: {self.errors}"
            if sent:
                return
        raise AssertionError("50 steps on the board led to no move")

    def assert_choice_in_view(self):
        """All that the board offers for the present choice is on the screen."""
        self.assert_in_view(self.page.locator(_CHOICE))

    def press_move(self, chance):
        """Makes a random move, confirming it if asked, with every button in view when it is due."""
        clickable, version = self.page.locator(_CHOICE), self.version
        for steps in range(50):
            self.assert_choice_in_view()
            sends = clickable.evaluate_all("all => all.map((one) => 'move' in one.dataset)")
            moves = [place for place, is_move in enumerate(sends) if is_move]
            place = chance.choice(moves if steps and moves else range(len(sends)))
            self.press(clickable.nth(place))
            if sends[place]:
                break
        if (held := self.page.locator('.ts-banner[data-kind="heldMove"]')).count():
            self.assert_in_view(held)
            self.press(held.locator(".primary"))
        self.page.locator(f'.ts-game:not([data-version="{version}"])').wait_for()

    def shows(self, version):
        self.page.locator(f'.ts-game[data-version="{version}"]').wait_for()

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
