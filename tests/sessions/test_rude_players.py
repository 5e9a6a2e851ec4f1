"""Random commands from everyone go through the real services. Then the log, the lists, the inboxes
and the ratings must all tell the same story, and that must be the one that the answers told.
"""

import random
from contextlib import suppress

import pytest

from tests.support.lab.labgames import TALLY
from tests.support.showdowns import becomes, ids, inbox
from tests.support.waiting import eventually
from turnstream.client import ApiError
from turnstream.engine.audit import audit, read_log

STEPS = 120


def requests(chance):
    seat, yes = chance.randrange(3), chance.random() < 0.7
    return {
        "join": {},
        "leave": {},
        "remove": {"seat": seat},
        "bots": {"level": "random"},
        "start": {},
        "undo": {"scope": chance.choice(("step", "turn"))},
        "undo/answer": {"agree": yes},
        "pause": {"paused": yes, "ask": True},
        "pause/answer": {"agree": yes},
        "hurry": {"seat": seat},
        "orders": {"order": "pass", "active": not yes},
        "resume": {},
        "claim": {},
        **({"resign": {}} if chance.random() < 0.4 else {}),
    }


def be_rude(people, table, chance):
    """Returns who resigned, in order, and who was removed against their will."""
    resigned, removed = [], set()
    for _ in range(STEPS):
        player, shown = chance.choice(people), people[0].table(table)
        path, body = chance.choice(list(requests(chance).items()))
        if legal := player.view(table)["legal"] * (chance.random() < 0.5):
            path, body = "moves", {"move": chance.choice(legal)}
        try:
            player.post(f"/tables/{table}/{path}", **body)
        except ApiError as error:
            assert error.status in (403, 409), (path, error)
            continue
        if path == "resign" and player.player_id not in resigned:
            resigned.append(player.player_id)
        if path == "remove" and (victim := shown["players"][body["seat"]]["player_id"]):
            assert player is people[0] or victim in resigned
            removed |= {victim} - set(resigned)
    return resigned, removed


def finish(people, table):
    for player in people * 3:
        for path, body in (("bots", {"level": "random"}), ("claim", {})):
            with suppress(ApiError):
                player.post(f"/tables/{table}/{path}", **body)

    def played_out():
        for player in people:
            if legal := player.view(table)["legal"]:
                with suppress(ApiError):  # An agreed undo or an order may have come first.
                    player.move(table, legal[1])
        return people[0].table(table)["result"]

    return eventually(played_out, 120)


@pytest.mark.parametrize("seed", range(4))
def test_the_services_agree_on_a_rude_table(lab, seed):
    chance, people = (
        random.Random(seed),
        [lab.player(name) for name in ("Ada", "Bo", "Cy", "Di", "Eve")],
    )
    organised, clock = seed % 2, {"clock_seconds": 3600, "increment_seconds": 5} if seed < 2 else {}
    settings = {"undo": True, "auto_start": True, "random_seats": True, **clock}
    table = people[0].post(
        "/tables", ruleset="tally", seats=3, sit=not organised, settings=settings
    )["table_id"]
    began = people[organised : organised + 3]
    for player in began:
        player.join(table)
    eventually(lambda: people[0].table(table)["to_move"])

    resigned, removed = be_rude(people, table, chance)
    finish(people, table)

    log = read_log(people[0].log(table))
    verdict = audit(log, lambda *_: TALLY)
    assert (verdict.reason, verdict.table_rules) == (None, 2)
    sat = {entry.data["player_id"] for entry in log.entries if entry.type == "SeatTaken"}
    rated = [player for player in began if player.player_id not in removed]

    def rating(player):
        games = player.get(f"/players/{player.player_id}")["games"]
        return games[0]["rating"] if games else None

    for player in people:
        played, mine = player.player_id in sat, f"/players/{player.player_id}/tables"
        becomes(lambda p=player, path=mine: ids(p, path), [table] * played)
        becomes(lambda p=player: ids(p, "/me/tables"), [])
        news = ["game_over", "game_started"] * played + ["removed"] * (player.player_id in removed)
        becomes(lambda p=player: sorted(kind for kind, _ in inbox(p)), news)
        becomes(lambda p=player: rating(p) is not None, player in rated and len(rated) > 1)
    last_first = [
        rating(p) for one in resigned for p in rated if p.player_id == one and len(rated) > 1
    ]
    assert last_first == sorted(last_first)
    assert not last_first or last_first[0] == min(map(rating, rated)) < 1000
