import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = DOCS / "examples" / "bot.py"


def test_the_example_bot_finishes_a_game_on_a_live_server(server):
    command = [sys.executable, EXAMPLE, server.url, "railways"]
    opening, *closing = subprocess.check_output(command, text=True, timeout=240).splitlines()
    view = server.client().view(opening.split()[-1])
    assert view["status"] == "finished"
    assert closing == [
        f"{one['rank']}. seat {one['seat']}: {one['score']}" for one in view["result"]["standings"]
    ]


def test_the_manual_shows_the_example_as_it_is():
    source = EXAMPLE.read_text("utf-8")
    assert len(source.splitlines()) <= 20
    assert source in (DOCS / "bots.md").read_text("utf-8")
