"""A stranger's game joins a running system. Its board works in its frame, and cannot leave it."""

import json
import shutil
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Tab
from tests.support.playing import moves_made, next_turn, play, refusal, started_table
from tests.support.redis import running_redis
from tests.support.sandbox import needs_node, needs_sandbox
from tests.support.system import System, turnstream
from tests.support.waiting import eventually, free_port
from turnstream.engine.scaffold import write_game

pytestmark = [needs_sandbox, needs_node]

BOARD = Path(__file__).parents[1] / "fixtures" / "rogue" / "board"
ASSETS = "/api/v1/rulesets/rogue/1/assets/board"
BLOCKED = ("CSP:", "Content Security Policy", "Trusted", "sandbox", "ERR_", "Unsafe attempt")
HANG = """if (state.hands[seat].length === 8)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20000);"""
MOVES = "[data-choice] [data-move]"


def write_rogue(games):
    """Bids with a board, texts that overreach, and rules that hang in a game of eight rounds."""
    write_game("rogue", games, "javascript")
    shutil.copytree(BOARD, games / "rogue" / "board")
    rules, texts = games / "rogue" / "rules.mjs", games / "rogue" / "texts" / "en.json"
    bid = "  const events = [{"
    rules.write_text(rules.read_text().replace(bid, HANG + bid))
    overreaching = {
        "tagline": "<img id=planted>" * 1000,
        "rules.1.body": "<img id=planted>",
        "coins.other": "{value:coins}",
    }
    texts.write_text(json.dumps(json.loads(texts.read_text()) | overreaching))


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """Two games from `new-game` join it: Bids as it was written, and Rogue with a board."""
    directory = tmp_path_factory.mktemp("strangers")
    games = directory / "games"
    games.mkdir()
    made = turnstream("new-game", "bids", "--language", "javascript", cwd=games)
    assert made.returncode == 0, made.stderr
    write_rogue(games)
    settings = {"games": "dragon", "bot_processes": 1}
    with (
        running_redis(directory / "redis") as url,
        System(directory, redis=url, **settings) as system,
    ):
        system.up()
        for name in ("bids", "rogue"):
            system.start("service", name, "--games-from", games)
        for name in ("bids", "rogue"):
            system.wait_for_game(name)
        yield system


@pytest.fixture
def listener():
    """A server on loopback that notes every connection and every path."""

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            server.heard.append("a connection")
            super().handle()

        def do_GET(self):
            server.heard.append(self.path.rstrip("?"))
            kinds = {".svg": "image/svg+xml", ".css": "text/css", ".js": "text/javascript"}
            self.send_response(200)
            self.send_header("content-type", kinds.get(Path(self.path).suffix, "text/html"))
            self.end_headers()
            if self.path.endswith(".svg"):
                self.wfile.write(b'<svg xmlns="http://www.w3.org/2000/svg"/>')

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


def frame_of(tab):
    frame = tab.page.wait_for_selector("iframe").content_frame()
    frame.locator(".rogue").wait_for()
    return frame


def test_a_javascript_game_is_played_in_its_sandbox_against_a_bot_and_audits(system, visit):
    ada = system.player()
    table_id = started_table([ada], "bids", bots=1)
    tab = visit(f"/tables/{table_id}", ada, system, size=PHONE)
    assert tab.play() == 5
    assert not tab.page.locator("iframe").count()

    node = next(
        one
        for one in system.processes[1].family()
        if one.name() != "bwrap" and "main.mjs" in one.cmdline()
    )
    assert node.parent().name() == "bwrap"
    assert not [name for name in node.environ() if name.startswith("TURNSTREAM")]

    tab.press(tab.link("Replay and audit"))
    tab.button("Audit passed").wait_for()
    log = system.directory / "bids.jsonl"
    log.write_bytes(httpx.get(f"{system.url}/api/v1/tables/{table_id}/log").content)
    audited = turnstream("audit", log, "--games-from", system.directory / "games")
    assert audited.returncode == 0, audited.stdout + audited.stderr


def test_a_table_whose_rules_hang_in_native_code_stops_alone(system):
    players = [system.player("Ada"), system.player("Bo")]
    bad, good = (started_table(players, "rogue", options={"rounds": n}) for n in (8, 2))
    play(players, good, 1)
    assert refusal(play, players, bad, 1).code == "table_stopped"
    assert len(play(players, good)) == 3


def test_where_there_is_no_sandbox_a_command_says_so_and_needs_the_flag(system):
    env = {"TURNSTREAM_BWRAP": "/nowhere", "TURNSTREAM_GAMES_FROM": system.directory / "games"}
    command = ["simulate", "bids", "--players", 2, "--games", 1, "--bots", "random"]
    refused = turnstream(*command, env=env)
    assert refused.returncode == 2 and "pass --no-sandbox" in refused.stderr
    assert turnstream(*command, "--no-sandbox", env=env).returncode == 0


def test_a_framed_board_works_on_a_phone_by_keyboard_and_in_the_replay(system, visit):
    ada = system.player()
    table_id = started_table([ada], "rogue", bots=1, undo=True)
    _, view = next_turn([ada], table_id)
    looks = {"size": PHONE, "language": "it", "confirm": True}
    tab = visit(f"/tables/{table_id}", ada, system, **looks)
    page, frame, prize = tab.page, frame_of(tab), view["state"]["prize"]
    expect(page.locator(".ts-status-line")).to_contain_text(f"Premio {prize}")
    expect(frame.locator(".ts-stepper button").first).not_to_have_attribute(
        "aria-label", "stepper.less"
    )
    tab.assert_in_view(page.locator(".ts-status"), page.locator("iframe"), frame.locator(MOVES))
    page.evaluate("import('/static/core/preferences.js').then(({theme}) => theme.set('dark'))")
    expect(frame.locator("body")).to_have_css("background-color", "rgb(20, 26, 28)")

    frame.evaluate("document.querySelector('.ts-stage').scrollTo(0, 0)")
    page.locator(".ts-return").press("Enter")
    expect(frame.locator(MOVES).first).to_be_focused()
    tab.assert_in_view(frame.locator(MOVES))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    card = view["legal"][1]["card"]
    held = page.locator('[data-kind="heldMove"]')
    expect(held).to_contain_text(f"{card} for {prize}")
    expect(frame.locator("[data-held]")).to_have_text(f"Offri {card}")
    expect(held.locator(".primary")).to_be_focused()
    page.keyboard.press("Enter")
    expect(frame.locator(MOVES)).to_have_count(4)
    expect(frame.locator(f"{MOVES}:focus")).to_have_count(1)
    assert card not in ada.view(table_id)["state"]["hand"]

    play([ada], table_id)
    page.locator(".ts-outcome .ts-chart").wait_for()
    eventually(lambda: frame.evaluate("innerHeight > 700 && innerHeight < 900"))

    tab.go(f"/tables/{table_id}/replay")
    frame, start = frame_of(tab), tab.version
    assert frame.locator(".ts-stage").evaluate("one => one.scrollTop") == 0, "there is no choice"
    frame.locator("img").click()
    frame.locator(".ts-stage").evaluate("one => one.scrollTo(0, one.scrollHeight)")
    page.keyboard.press("ArrowRight")
    tab.assert_in_view(frame.locator("[data-recent]"))
    assert frame.evaluate("game.version") == tab.version > start


def test_a_board_reaches_nothing_that_an_unguarded_page_does(system, visit, listener):
    ada = system.player()
    table_id = started_table([ada], "rogue", bots=1)
    tab = visit(f"/tables/{table_id}", ada, system, tolerate=BLOCKED)
    tab.context.grant_permissions(["local-network-access"])  # The listener is on loopback.
    load = f"const rogue = await import('{ASSETS}/attempts.js')"
    attempt = f"async (to) => {{ {load}; rogue.tryQuietly(to); return rogue.succeeding(to); }}"
    frame = frame_of(tab)
    frame.locator("img").click()
    assert frame.evaluate(attempt, listener.url) == []
    frame.evaluate("(to) => { location = to }", listener.url)
    expect(tab.page.locator(".ts-board .ts-banner")).to_contain_text("has a fault")
    assert (tab.page.url, listener.heard) == (f"{system.url}/tables/{table_id}", [])

    # The control is a page of the same host that has no policy.
    tab.page.route("/bare", lambda route: route.fulfill(body="<p>", content_type="text/html"))
    tab.page.goto("/bare")
    names = tab.page.evaluate(f"async () => {{ {load}; return Object.keys(rogue.attempts()); }}")
    tab.page.evaluate("navigation.addEventListener('navigate', (one) => one.preventDefault())")
    assert tab.page.evaluate(attempt, listener.url) == names
    eventually(lambda: {"/beacon", "/frame", "/form", "/script.js"} <= set(listener.heard))


def test_the_page_takes_only_the_shown_seats_moves_and_only_plain_answers(system, visit):
    ada = system.player()
    table_id = started_table([ada], "rogue", bots=1)
    _, view = next_turn([ada], table_id)
    tab = visit(f"/tables/{table_id}", ada, system, tolerate=["a broken board"])
    frame, before, sent = frame_of(tab), moves_made(ada, table_id), []
    tab.page.on("request", lambda one: one.method == "POST" and sent.append(one.post_data_json))
    frame.evaluate("""() => {
        const post = MessagePort.prototype.postMessage;
        const markup = { constructor: undefined, type: "img", props: { id: "planted" } };
        MessagePort.prototype.postMessage = function (message) {
            post.call(this, message.type === "answer" ? { ...message, value: markup } : message);
            window.forge = (fields) => post.call(this, fields);
        };
        game.act({ type: "Bid", card: 99 });
        game.act({ ...game.legal[0], seat: 1 - game.seat });
        forge({ type: "move", seat: 1 - game.seat, json: JSON.stringify(game.legal[0]) });
        forge({ type: "move", seat: game.seat, json: "{" });
        forge(null);
        game.act(game.legal[2]);
    }""")
    expect(frame.locator(MOVES)).to_have_count(4)
    expect(tab.page.locator(".ts-status-line")).to_contain_text("Choose")
    assert [(one["move"], one["seat"]) for one in sent] == [(view["legal"][2], view["seat"])]
    assert moves_made(ada, table_id) > before and not tab.page.locator("#planted").count()

    frame.evaluate("window.broken = true")
    play([ada], table_id, 1)
    expect(tab.page.locator(".ts-board .ts-banner")).to_contain_text("has a fault")
    tab.play(1)
    tab.open_panel("Rules")
    expect(tab.page.locator(".ts-rules")).to_contain_text("<img id=planted>")


def test_a_strangers_board_is_shown_under_a_path_too(system, browser):
    ada, port = system.player(), free_port()
    url = f"http://127.0.0.1:{port}/club/games"
    gateway = system.service("gateway", port, env={"TURNSTREAM_PUBLIC_URL": url})
    table_id = started_table([ada], "rogue", bots=1)
    system.wait_until_ready(url)
    with closing(Tab(browser, url, ada)) as tab:
        expect(frame_of(tab.go(f"/tables/{table_id}")).locator(MOVES).first).to_be_visible()
    gateway.stop()


def test_a_games_texts_stay_text_and_its_files_cannot_be_opened_as_pages(system, visit):
    ada = system.player()
    tab = visit("/", ada, system)
    tab.page.locator(f'img[src="{ASSETS}/cover.svg"]').first.wait_for()
    assert 0 < tab.page.locator("main").inner_text().count("<img id=planted>") < 20
    for name in ("page.html", "cover.svg"):
        with tab.page.expect_download():
            tab.page.evaluate("(to) => { location = to }", f"{ASSETS}/{name}")
        fresh = httpx.get(f"{system.url}{ASSETS}/{name}")
        cached = httpx.get(fresh.url, headers={"if-none-match": fresh.headers["etag"]})
        for answer in (fresh, cached):
            assert answer.headers["content-security-policy"].startswith("sandbox ")
    assert tab.page.evaluate("localStorage.stolen") is None
    assert httpx.get(f"{system.url}/boards/a;script-src%20*/1").status_code == 404

    # The control is the same file without those headers.
    tab.page.route("**/page.html", lambda route: route.fulfill(path=BOARD / "page.html"))
    tab.page.goto(f"{ASSETS}/page.html")
    assert ada.player_id in eventually(lambda: tab.page.evaluate("localStorage.stolen"))
