"""Measures the bots' strength: `python -m tests.bench.strength GAME LEVEL`.

In the included games, the level plays two `normal` bots that remember nothing. At
`connect-four`, which gives the bots no help, it plays OpenSpiel's search in Python.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, quantiles, stdev
from time import process_time
from typing import NamedTuple

import msgspec

from turnstream.contracts.results import winners
from turnstream.engine import NoOptions, QuickRng
from turnstream.engine.bots import LEVELS, Notebook, choose
from turnstream.engine.bots.playout import next_seat
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.ruleset import advance, shown_to
from turnstream.engine.simulation.tally import wilson

SEATS = 3


class Outcome(NamedTuple):
    won: bool
    rivals_won: float
    """The share of its rivals that won."""
    lead: float
    seconds: list[float]
    rivals_seconds: list[float]


def against_normal(rules, level, given, seed, number):
    options, own = resolve_options(rules, given), number % SEATS
    chance, whim = QuickRng(f"deal {seed} {number}"), QuickRng(f"bots {seed} {number}")
    state, events = rules.initial(SEATS, options), rules.setup(SEATS, options, chance)
    seen, notebook, seconds = [], Notebook(), ([], [])
    while True:
        state = advance(rules, state, events)
        seen += shown_to(rules, events, own)
        if standings := rules.result(state):
            break
        seat = next_seat(rules, state, SEATS)
        move, *others = rules.legal(state, seat)
        if others:
            ask = partial(choose, rules, SEATS, options, rules.view(state, seat), seat)
            began, luck = process_time(), whim.below(2**52)
            move = ask(level, luck, seen, notebook) if seat == own else ask("normal", luck)
            seconds[seat != own].append(process_time() - began)
        events = rules.decide(state, seat, move, chance)
    won, scores = winners(standings), {one.seat: one.score for one in standings}
    lead = scores.pop(own) - fmean(scores.values())
    return Outcome(own in won, len(set(won) - {own}) / (SEATS - 1), lead, *seconds)


def against_openspiel(rules, level, seed, number):
    """Before each move, the peer gets as many simulations as will even out the CPU time."""
    import numpy
    import pyspiel
    from open_spiel.python.algorithms import mcts

    game, luck = pyspiel.load_game("connect_four"), numpy.random.RandomState([seed, number])
    peer = mcts.MCTSBot(game, 2, 500, mcts.RandomRolloutEvaluator(1, luck), random_state=luck)
    native, state, own = game.new_initial_state(), rules.initial(2, NoOptions()), number % 2
    notebook, ours, theirs = Notebook(), [], []
    if own:  # The peer moves first, so it is given the time of a first move of ours.
        began = process_time()
        choose(rules, 2, NoOptions(), state, 0, level, seed)
        credit = process_time() - began
    else:
        credit = 0
    began, trial = process_time(), peer.mcts_search(native)
    rate = trial.explore_count / (process_time() - began)
    while not native.is_terminal():
        seat, began = native.current_player(), process_time()
        if seat == own:
            luck_of_ours = f"{seed} {number} {len(ours)}"
            column = choose(
                rules, 2, NoOptions(), state, seat, level, luck_of_ours, (), notebook
            ).column
            ours.append(process_time() - began)
        else:
            peer.max_simulations = max(10, int(rate * max(credit + sum(ours) - sum(theirs), 0)))
            root = peer.mcts_search(native)
            column = root.best_child().action
            theirs.append(process_time() - began)
            rate = root.explore_count / theirs[-1]
        native.apply_action(column)
        move = next(one for one in rules.legal(state, seat) if one.column == column)
        state = advance(rules, state, rules.decide(state, seat, move, QuickRng(0)))
    lead = native.returns()[own]
    return Outcome(lead > 0, lead < 0, lead, ours, theirs)


def summary(outcomes):
    won, games = sum(one.won for one in outcomes), len(outcomes)
    low, high = wilson(won, games)
    leads, seconds = [one.lead for one in outcomes], [s for one in outcomes for s in one.seconds]
    rivals = [s for one in outcomes for s in one.rivals_seconds]
    return (
        f"won {won} of {games}, {won / games:.0%} ({low:.0%} to {high:.0%});"
        f" a rival won {fmean(one.rivals_won for one in outcomes):.0%};"
        f" lead {fmean(leads):.2f} ± {stdev(leads) / games**0.5:.2f};"
        f" CPU per decision {fmean(seconds):.3f} s, 99th percentile"
        f" {quantiles(seconds, n=100)[-1]:.2f} s, a rival's {fmean(rivals):.3f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("level", choices=LEVELS)
    parser.add_argument("--games", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--options", type=msgspec.json.decode, default={}, help="as JSON")
    wish = parser.parse_args()
    if wish.game == "connect-four":
        sys.path.append(str(Path(__file__).parents[2] / "examples/connect-four"))
        from turnstream_connect_four import RULES

        match = partial(against_openspiel, RULES, wish.level, wish.seed)
    else:
        match = partial(
            against_normal, load_ruleset(wish.game), wish.level, wish.options, wish.seed
        )
    with ProcessPoolExecutor() as processes:
        outcomes = []
        for outcome in processes.map(match, range(wish.games)):
            outcomes.append(outcome)
            if len(outcomes) % 30 == 0 or len(outcomes) == wish.games:
                print(summary(outcomes), flush=True)


if __name__ == "__main__":
    main()
