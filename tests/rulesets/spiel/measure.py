"""Measures OpenSpiel's games here: `python -m tests.rulesets.spiel.measure idle|moves|bots`."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import msgspec
import psutil

from tests.rulesets.spiel.playing import BOARDS, positions
from tests.support.servers import Server
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.engine import QuickRng, advance
from turnstream.engine.bots import choose
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import family_ids, load_ruleset
from turnstream.store import keys

IDLE_SECONDS = 20


def idle(games, *_):
    """Idle games in one process, and then in one process each."""
    print("| Processes | PSS | RSS | CPU | Redis's CPU | Connections |\n" + "|---" * 6 + "|")
    for services in ([",".join(games)], games):
        with (
            tempfile.TemporaryDirectory() as name,
            Server(Path(name) / "redis") as store,
            System(Path(name), redis=store.url, partitions=1) as system,
        ):
            started = [psutil.Process(system.service(one).popen.pid) for one in services]
            leases = [keys.lease(0, f"{game}@1") for game in games]
            eventually(lambda: all(store.client.mget(leases)), 240)  # noqa: B023
            before = _used(started, store)
            time.sleep(IDLE_SECONDS)
            own, redis = ((b - a) / IDLE_SECONDS for a, b in zip(before, _used(started, store)))  # noqa: B905
            memory = [one.memory_full_info() for one in started]
            pss, rss = sum(one.pss for one in memory), sum(one.rss for one in memory)
            megabytes = f"{pss / 1e6:,.0f} MB | {rss / 1e6:,.0f} MB"
            connections = len(store.client.client_list()) - 1
            cpu = f"{own:.1%} | {redis:.1%}"
            print(f"| {len(services)} | {megabytes} | {cpu} | {connections} |")


def _used(processes, store):
    redis = store.client.info("cpu")
    own = sum(sum(process.cpu_times()[:2]) for process in processes)
    return own, redis["used_cpu_sys"] + redis["used_cpu_user"]


def moves(games, count, _):
    """The CPU time of a move and its view, in the first and the last tenth of random games."""
    print("| Game | Moves | First tenth | Last tenth |\n|---|---|---|---|")
    for game in games:
        rules, lengths, early, late = load_ruleset(game), [], [], []
        for seed in range(count):
            times, last = [], time.process_time()
            for state, _ in positions(rules, seed):
                msgspec.json.encode(rules.view(state, 0))
                times.append(-last + (last := time.process_time()))
            tenth = max(1, len(times) // 10)
            lengths.append(len(times))
            early += times[1 : 1 + tenth]
            late += times[-tenth:]
        costs = " | ".join(f"{median(times) * 1e6:.0f} µs" for times in (early, late))
        print(f"| {game} | {median(lengths):.0f} | {costs} |")


def bots(games, count, level):
    """A level against the random bot, from either seat in turn."""
    print("| Game | Level | Won | Drawn | Lost | Median move | Longest move |\n" + "|---" * 7 + "|")
    for game in games:
        times = []
        leads = [_match(load_ruleset(game), level, seed, times) for seed in range(count)]
        tally = " | ".join(str(leads.count(lead)) for lead in (1, 0, -1))
        print(f"| {game} | {level} | {tally} | {median(times):.2f} s | {max(times):.2f} s |")


def _match(rules, level, seed, times):
    """Returns 1 if the bot wins, 0 for a draw, and -1 if it loses."""
    options, rng, own = resolve_options(rules, {}), QuickRng(seed), seed % 2
    state = advance(rules, rules.initial(2, options), rules.setup(2, options, rng))
    while (standings := rules.result(state)) is None:
        (seat,) = rules.to_move(state, 2)
        view, started = rules.view(state, seat), time.process_time()
        move = choose(
            rules, 2, options, view, seat, level if seat == own else "random", rng.below(2**32)
        )
        if seat == own:
            times.append(time.process_time() - started)
        state = advance(rules, state, rules.decide(state, seat, move, rng))
    ranks = {one.seat: one.rank for one in standings}
    return ranks[1 - own] - ranks[own]


def main():
    measures = {"idle": idle, "moves": moves, "bots": bots}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("games", nargs="*", help="by default all for idle, or else the six boards")
    parser.add_argument("--count", type=int, default=10, help="games to play for each figure")
    parser.add_argument("--level", choices=("normal", "strong"), default="normal")
    wish = parser.parse_args()
    usual = family_ids("spiel") if wish.measure == "idle" else BOARDS
    measures[wish.measure](wish.games or usual, wish.count, wish.level)


if __name__ == "__main__":
    main()
