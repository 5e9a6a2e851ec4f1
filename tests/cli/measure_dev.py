"""Times `turnstream dev` from a save to the redrawn board: `python -m tests.cli.measure_dev`."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.browser import Tab, chromium
from tests.support.dev import Dev, save
from tests.support.playing import play
from turnstream.engine.scaffold import write_game

SAVES = 5
DRAGON = Path(__file__).parents[2] / "services/turnstream/rulesets/dragon"
BOARD = """import { html, MoveButton } from "/static/kit.js";
export default (game) => game.legal.map((move) => html`<${MoveButton} ...${{ game, move }} />`);
"""
DRAWN = """() => new Promise((drawn) => {
    const look = () => document.querySelector(".ts-board button")
        ? requestAnimationFrame(() => drawn(Date.now()))
        : requestAnimationFrame(look);
    look();
})"""


def new_game(parent, language):
    folder = write_game(f"new-{language}", parent, language)
    save(next(folder.rglob("texts")).with_name("board") / "board.js", BOARD)
    return folder


def copy_of_dragon(parent):
    folder = shutil.copytree(DRAGON, parent / "dragon_copy")
    for file in folder.rglob("*.py"):
        file.write_text(file.read_text().replace("turnstream.rulesets.dragon", folder.name))
    return folder


def seconds_to_redraw(page, file, is_framed):
    old, began = page.url, time.time()
    save(file, file.read_text() + "\n")
    page.wait_for_url(lambda url: url != old, wait_until="commit")
    frame = page.wait_for_selector(".ts-framed").content_frame() if is_framed else page
    frame.wait_for_url(lambda url: url.startswith("http"), wait_until="commit")
    return frame.evaluate(DRAWN) / 1000 - began


def measure(browser, folder, rules, seats, moves):
    with Dev(folder, folder.parent, "--seats", seats) as dev:
        play([dev.client], dev.status()["table_id"], moves)
        tab = Tab(browser, dev.url)
        tab.page.goto(dev.link)
        tab.page.locator(".ts-game").wait_for()
        for name in (rules, "texts/en.json", "board/board.js"):
            file, times = next(folder.rglob(name)), []
            for _ in range(SAVES):
                time.sleep(1)
                times.append(seconds_to_redraw(tab.page, file, rules.endswith(".mjs")))
                assert dev.status()["replayed"] == moves
            print(
                f"{folder.name}, {moves} moves, {name}: median {statistics.median(times):.2f} s,"
                f" slowest {max(times):.2f} s, load {os.getloadavg()[0]:.1f}"
            )
        tab.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        measure(browser, new_game(Path(scratch), "python"), "rules.py", 4, 30)
        measure(browser, new_game(Path(scratch), "javascript"), "rules.mjs", 4, 15)
        measure(browser, copy_of_dragon(Path(scratch)), "ruleset.py", 5, 150)
