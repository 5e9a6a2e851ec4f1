"""Holds the clients' history against the logs and the lists that the system gives afterwards."""

import io
import time
import zipfile
from collections import Counter, defaultdict
from typing import NamedTuple

from turnstream.client import ApiError
from turnstream.engine.audit import audit, read_log
from turnstream.engine.export import records_of
from turnstream.engine.tournament.audit import audit_tournament

_CATCH_UP_SECONDS = 60
_MOVES_PER_BYSTANDER = 10


class Violation(NamedTuple):
    claim: str
    detail: str


def check_play(history, system):
    """All that the logs alone can prove."""
    found = [Violation("answers", surprise) for surprise in history.surprises]
    spectator = system.client()
    keys = spectator.get("/host")["public_keys"]
    moves = defaultdict(list)
    for move in history.moves:
        moves[move.table_id].append(move)
    for game in history.games:
        try:
            log = read_log(spectator.log(game.table_id))
        except ApiError as error:
            found.append(Violation("finished", f"{game.table_id} has no log: {error}"))
            continue
        found += check_game(game, moves[game.table_id], log, keys)
    return found


def check_game(game, moves, log, keys):
    verdict = audit(log, key=keys)
    found = [*_check_moves(moves, log), *_check_updates(game, log)]
    if not (verdict.ok and verdict.signer_verified):
        found.append(("audit", f"at version {verdict.bad_version}: {verdict.reason}"))
    elif verdict.status != "finished":
        found.append(("finished", f"it is {verdict.status}"))
    return [Violation(claim, f"{game.table_id}: {detail}") for claim, detail in found]


def _check_moves(moves, log):
    logged = defaultdict(list)
    for record in records_of(log.entries):
        if record.facts[0].type == "MoveMade" and record.actor != "bot":
            logged[record.actor, record.command_id].append(record)
    for move in moves:
        records = logged.pop((move.player.player_id, move.key), [])
        versions = [record.version for record in records]
        allowed = {"acknowledged": (1,), "unknown": (0, 1), "refused": (0,)}[move.outcome]
        what = f"{move.key} of {move.player.player_id}"
        if len(records) not in allowed:
            yield move.outcome, f"{what} is in the log at {versions}; {move.attempts}"
        if any(record.facts[0].data["move"] != move.move for record in records):
            yield move.outcome, f"{what} is in the log as another move"
        acknowledgements = [attempt for attempt in move.attempts if attempt.acknowledged]
        if records and any(attempt.answer != versions[0] for attempt in acknowledgements):
            yield "acknowledged", f"{what} is in the log at {versions}; {move.attempts}"
        first = min((attempt.ended for attempt in acknowledgements), default=float("inf"))
        if any(attempt.refused and attempt.began > first for attempt in move.attempts):
            yield "repeated", f"{what} was refused after its acknowledgement; {move.attempts}"
        if any(attempt.status == 500 for attempt in move.attempts):
            yield "answers", f"{what} was answered with a 500"
    for actor, key in logged:
        yield "unsent", f"{key} of {actor} is in the log, and nobody sent it"


def _check_updates(game, log):
    hashes = {entry.version: entry.hash for entry in log.entries}
    for player_id, updates in game.updates.items():
        seen = 0
        for version, receipt, events in updates:
            if version < seen or events != list(range(seen + 1, version + 1)):
                yield "order", f"{player_id} had seen {seen}, then got {events} as {version}"
                break
            if hashes.get(version) != receipt:
                yield "audit", f"{player_id} has a receipt for {version} that is not in the log"
                break
            seen = version
        else:
            if seen != len(hashes):
                yield "order", f"{player_id} saw {seen} of {len(hashes)} versions"


def bystanders(history, spell):
    """The games that were running when a trouble began, and that it has no right to stop."""
    running = (game for game in history.games if game.first_seen < spell.began < game.seen_over)
    return [game for game in running if game.ruleset not in spell.hit]


def stalled_games(history, spell):
    """Those bystanders that neither made ten moves nor ended while the trouble was in force."""
    made = Counter()
    for move in reversed(history.moves[:]):
        times = [attempt.ended for attempt in move.attempts if attempt.acknowledged]
        made[move.table_id] += bool(times) and spell.in_force < min(times) < spell.ended
        if move.attempts and move.attempts[0].began < spell.began:
            break
    going_on = (game for game in bystanders(history, spell) if game.seen_over >= spell.ended)
    return [game.table_id for game in going_on if made[game.table_id] < _MOVES_PER_BYSTANDER]


def check_bystanders(history):
    """Through each trouble, other tables kept moving, and their players met no error."""
    for spell in history.spells:
        spared = {game.table_id for game in history.games if game.ruleset not in spell.hit}
        failed = [
            (move.table_id, attempt.answer)
            for move in history.moves
            for attempt in move.attempts
            if attempt.unknown and move.table_id in spared
            if spell.began < attempt.began and attempt.ended < spell.ended
        ]
        faults = {
            "no other table was running": not bystanders(history, spell),
            "tables stood still": stalled_games(history, spell),
            "moves failed": failed,
            "reads failed": {code: n for code, n in spell.reads.items() if code != "ok"},
        }
        for what, found in faults.items():
            if found:
                yield Violation("bystanders", f"during {spell.kind}, {what}: {found}")


def check_tournaments(history, system):
    """Call it once the lists have caught up, since they show every table that was made."""
    spectator, found = system.client(), []
    keys, made = spectator.get("/host")["public_keys"], _every_page(spectator, "/tables")
    deadline = time.monotonic() + _CATCH_UP_SECONDS
    for contest in history.contests:
        path = f"/tournaments/{contest.tournament_id}"
        while (shown := spectator.get(path))[
            "status"
        ] != "finished" and time.monotonic() < deadline:
            time.sleep(0.25)
        export = zipfile.ZipFile(io.BytesIO(spectator.send("GET", f"{path}/export").content))
        files = {name: export.read(name) for name in export.namelist()}
        verdict = audit_tournament(files.get, keys)
        found += check_tournament(contest, history.players, shown, made, verdict)
    return found


def check_tournament(contest, players, shown, made, verdict):
    """`made` is every table of the host, and `verdict` the audit of the tournament's export."""
    tournament_id, everyone = contest.tournament_id, sorted(one.player_id for one in players)
    seated = defaultdict(list)
    for table in made:
        if table["tournament"] and table["tournament"]["tournament_id"] == tournament_id:
            seated[table["tournament"]["round"]] += [who["player_id"] for who in table["players"]]
    found = []
    expected = dict.fromkeys(range(1, contest.rounds + 1), everyone)
    if {number: sorted(ids) for number, ids in seated.items()} != expected:
        found.append(("seated", f"its tables seat {dict(seated)}"))
    if [one["tables"] for one in shown["rounds"]] != contest.tables:
        found.append(("seated", f"players were sent to {contest.tables}; it has {shown['rounds']}"))
    games = {one["player_id"]: one["games"] for one in shown["standings"]}
    if shown["ending"] != "played" or games != dict.fromkeys(everyone, contest.rounds):
        found.append(("counted", f"it is {shown['status']}, and has counted {games}"))
    if not verdict.ok:
        found.append(("counted", verdict.reason))
    return [Violation(claim, f"{tournament_id}: {detail}") for claim, detail in found]


def check_lists(history, system, rated_anew=()):
    """The read side, once it has had the time to catch up; then against a rebuild."""
    deadline = time.monotonic() + _CATCH_UP_SECONDS
    lists = None
    while True:
        # Twice the same, since one look is many requests.
        earlier, lists = lists, lists_of(history, system)
        found = list(check_counts(history, lists))
        if (lists == earlier and not found) or time.monotonic() > deadline:
            return found + check_rebuild(history, system, lists, rated_anew)
        time.sleep(0.25)


def check_rebuild(history, system, before, rated_anew=()):
    """A rebuild changes nothing, except the ratings in the games of `rated_anew`."""
    rebuilt = system.run("rebuild")
    if rebuilt.returncode:
        return [Violation("rebuild", rebuilt.stderr)]
    before = without_ratings(before, rated_anew)
    after = without_ratings(lists_of(history, system), rated_anew)
    return [
        Violation("rebuild", f"{path} was {before[path]}, and is {after[path]}")
        for path in before
        if before[path] != after[path]
    ]


def without_ratings(lists, rulesets):
    lists = {
        path: [row | {"rating": None} if row.get("ruleset") in rulesets else row for row in rows]
        for path, rows in lists.items()
    }
    for path in (f"/leaderboards/{ruleset}" for ruleset in rulesets):
        lists[path] = sorted((row["player_id"], row["games"]) for row in lists[path])
    return lists


def lists_of(history, system):
    """All that the API shows of the projections and the ratings."""
    everyone = {player.player_id for player in history.players}

    def own(tables):
        """Leaves out the tables that were made to cause trouble."""
        return [one for one in tables if one["creator"] in everyone or one["tournament"]]

    with system.client() as spectator:
        lists = {"/tables": own(_every_page(spectator, "/tables"))}
        for status in ("open", "playing", "finished"):
            lists[f"/tables {status}"] = own(_every_page(spectator, "/tables", status=status))
        for ruleset in {game.ruleset for game in history.games}:
            lists[f"/leaderboards/{ruleset}"] = spectator.get(f"/leaderboards/{ruleset}")["items"]
    for player_id, token in history.players:
        with system.client(token) as player:
            path = f"/players/{player_id}"
            lists[path] = player.get(path)["games"]
            lists[f"{path}/tables"] = _every_page(player, f"{path}/tables")
            lists[f"/me/tables {player_id}"] = _every_page(player, "/me/tables")
    return lists


def _every_page(client, path, **query):
    page = client.get(path, **query)
    items = page["items"]
    while page["next"]:
        page = client.get(path, after=page["next"], **query)
        items += page["items"]
    return items


def check_counts(history, lists):
    """Each game is listed once where it belongs and nowhere else, and was rated once."""
    expected = {
        "/tables open": [],
        "/tables playing": [],
        "/tables finished": history.games,
    }
    for player in history.players:
        player_id = player.player_id
        own = [game for game in history.games if player in game.players]
        expected[f"/players/{player_id}/tables"] = own
        expected[f"/me/tables {player_id}"] = []
        played = Counter(game.ruleset for game in own)
        rated = Counter(game.ruleset for game in own if game.rated)
        profile = lists[f"/players/{player_id}"]
        counted = {one["ruleset"]: (one["games"], one["rated_games"]) for one in profile}
        ranked = Counter(
            {
                ruleset: row["games"]
                for ruleset in played
                for row in lists[f"/leaderboards/{ruleset}"]
                if row["player_id"] == player_id
            }
        )
        if counted != {one: (played[one], rated[one]) for one in played} or ranked != rated:
            detail = f"{player_id} played {played}, {rated} rated; counted {counted}, {ranked}"
            yield Violation("rated", detail)
    for path, games in expected.items():
        listed = sorted(table["table_id"] for table in lists[path])
        if listed != sorted(game.table_id for game in games):
            yield Violation("listed", f"{path} has {len(listed)} tables for {len(games)} games")
