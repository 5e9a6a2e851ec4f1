"""What a phone has to receive: for each move, and before its first move."""

import asyncio
import json
import time

from websockets.asyncio.client import ClientConnection, connect
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Frame, Opcode

from tests.support.browser import PHONE, Tab, chromium
from tests.support.playing import next_turn, play, started_table
from turnstream.gateway import wire

GAMES = ("dragon", "railways", "build")
SEATS = 3
SLOW_NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
CPU_SLOWDOWN = 4


class _Counting(ClientConnection):
    received = 0

    def data_received(self, data):
        self.received += len(data)
        super().data_received(data)


async def _follow(url, player, table_id, query, ready):
    """The updates of a whole game after the first, and the bytes that the socket read meanwhile."""
    address = f"ws{url.removeprefix('http')}/api/v1/ws{query}"
    async with connect(address, create_connection=_Counting, max_size=None) as socket:
        await socket.send(json.dumps({"type": "hello", "token": player.token}))
        await socket.send(json.dumps({"type": "watch", "table_id": table_id}))
        await socket.recv()
        socket.received, updates = 0, []
        await ready.wait()
        async for text in socket:
            if (frame := json.loads(text))["type"] == "update":
                updates.append(text.encode())
                if frame["view"]["status"] == "finished":
                    return updates, socket.received, socket.protocol.extensions
    raise AssertionError("the socket closed before the game's end")


def _seconds_to_compress(updates, agreed):
    bits, settings = agreed.remote_max_window_bits, wire.DEFLATE.compress_settings
    deflate, began = PerMessageDeflate(False, False, bits, bits, settings), time.thread_time()
    for text in updates:
        deflate.encode(Frame(Opcode.TEXT, text))
    return time.thread_time() - began


async def bytes_per_move(system, game, seed):
    players = [system.player(f"Player {seat}") for seat in range(SEATS)]
    table_id, ready = started_table(players, game, rated=False), asyncio.Barrier(3)

    async def play_through():
        await ready.wait()
        return len(await asyncio.to_thread(play, players, table_id, seed=seed))

    sockets = (_follow(system.url, players[0], table_id, q, ready) for q in ("", "?compress=true"))
    moves, (updates, plain, _), (_, packed, (agreed,)) = await asyncio.gather(
        play_through(), *sockets
    )
    seconds = _seconds_to_compress(updates, agreed)
    return {"plain": plain / moves, "compressed": packed / moves, "cpu_us": 1e6 * seconds / moves}


async def updates(bench):
    with bench.server("ours") as server:
        for game in GAMES:
            for seed in range(bench.repeats):
                bench.add(f"updates {game}", await bytes_per_move(server.system, game, seed))


def first_board(browser, system, game):
    """Opens the link to a table at which the player is to move, with an empty cache."""
    players = [system.player(f"Player {seat}") for seat in range(SEATS)]
    table_id = started_table(players, game, rated=False)
    tab, sizes = Tab(browser, system.url, next_turn(players, table_id)[0], PHONE), []
    tools = tab.context.new_cdp_session(tab.page)
    tools.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    tab.page.goto(f"{system.url}/tables/{table_id}", wait_until="commit")
    playable = """() => document.querySelector('.ts-board [data-move], .ts-board [data-step]')
        && performance.now()"""
    seconds = tab.page.wait_for_function(playable).json_value() / 1000
    figures = {"seconds": seconds, "requests": len(sizes), "kilobytes": sum(sizes) / 1000}
    tab.close()
    return figures


async def phone(bench):
    def measure(system):
        with chromium() as browser:
            for game in GAMES * bench.repeats:
                bench.add(f"phone {game}", first_board(browser, system, game))

    with bench.server("ours") as server:
        await asyncio.to_thread(measure, server.system)
