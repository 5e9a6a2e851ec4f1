"""Making tables and playing them through the client."""

import random
import time

import pytest

from turnstream.client import ApiError


def started_table(players, game="dragon", bots=0, options=None, **settings):
    """A running game with these players in the first seats, and random bots in the rest."""
    creator, *others = players
    table_id = creator.create_table(game, len(players) + bots, options, **settings)
    for player in others:
        player.join(table_id)
    for _ in range(bots):
        creator.add_bot(table_id, "random")
    creator.start(table_id)
    return table_id


def next_turn(players, table_id, seconds=60):
    """The next of these players to move, with their view; or None and the final view."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for player in players:
            view = player.view(table_id)
            if view["legal"]:
                return player, view
            if view["status"] != "playing":
                return None, view
        time.sleep(0.005)
    raise AssertionError(f"nobody was asked to move for {seconds} s: {view}")


def play(players, table_id, moves=None, seed=0):
    """Makes random moves, so many or to the end, and returns their acknowledged versions."""
    chance, versions = random.Random(seed), []
    while moves is None or len(versions) < moves:
        player, view = next_turn(players, table_id)
        if player is None:
            break
        versions.append(player.move(table_id, chance.choice(view["legal"]), view["version"]))
    return versions


def refusal(call, *arguments, **more):
    """The `ApiError` that a call must raise."""
    with pytest.raises(ApiError) as caught:
        call(*arguments, **more)
    return caught.value


def moves_made(player, table_id):
    return sum(event["type"] == "MoveMade" for event in player.events(table_id))
