"""A real export passes its audit, and each way of falsifying it fails."""

import io
import json
import zipfile

import pytest

from tests.support.playing import play
from tests.support.system import turnstream
from tests.tournaments.club import Event
from turnstream.engine.tournament.audit import audit_tournament


@pytest.fixture(scope="module")
def held(server):
    """Two rounds of BUILD! among five. Most games end by resignation, which is quick."""
    event = Event(server, 6, ruleset="build", seats=2, rounds=2, settings={"random_seats": True})
    event.ask(event.players[0], "withdraw")
    played, resigned = event.start()
    play(event.seated(played), played["table_id"])
    give_up(event, resigned)
    called_off, resigned = event.round(2)
    halfway = event.export()
    event.ask(event.organiser, "end-table", table_id=called_off["table_id"])
    give_up(event, resigned)
    return event.finished(), event.export(), halfway


def give_up(event, game):
    loser, winner = event.seated(game)
    loser.post(f"/tables/{game['table_id']}/resign")
    winner.post(f"/tables/{game['table_id']}/claim")


def files_of(export):
    archive = zipfile.ZipFile(io.BytesIO(export))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_command_passes_a_real_export(held, server, tmp_path):
    document, export, _ = held
    (file := tmp_path / "cup.zip").write_bytes(export)
    key = server.client().get("/host")["public_keys"][0]
    done = turnstream(
        "audit-tournament", file, "--key", key, "--commitment", document["commitment"]
    )
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "OK: the standings follow from the logs of 4 tables.",
            "The pairings of 2 rounds follow from the seed.",
        ],
    )
    file.write_bytes(export[:1000])
    assert turnstream("audit-tournament", file).returncode == 2


def test_before_the_end_only_the_results_can_be_checked(held):
    verdict = audit_tournament(files_of(held[2]).get)
    assert (verdict.ok, verdict.tables, verdict.rounds, verdict.secret_revealed) == (
        True,
        2,
        0,
        False,
    )


def test_another_key_or_commitment_fails(held):
    files = files_of(held[1])
    assert "another key" in audit_tournament(files.get, keys=["0" * 64]).reason
    assert "another commitment" in audit_tournament(files.get, commitment="0" * 64).reason


class Forgery:
    def __init__(self, export):
        self.files = files_of(export)
        self.lines = [json.loads(line) for line in self.files["tournament.jsonl"].splitlines()]
        self.results = json.loads(self.files["results.json"])
        self.tables = [name for name in self.files if name.startswith("tables/")]

    def line(self, kind):
        return [one for one in self.lines if one["entry"]["type"] == kind][-1]

    def reason(self):
        self.files["tournament.jsonl"] = "\n".join(map(json.dumps, self.lines)).encode()
        self.files["results.json"] = json.dumps(self.results).encode()
        return audit_tournament(self.files.get).reason

    def nothing(self):
        pass

    def swap_two_players(self):
        one, other = (table["players"] for table in self.line("RoundPaired")["entry"]["tables"])
        one[0], other[0] = other[0], one[0]

    def change_the_secret(self):
        self.line("TournamentEnded")["entry"]["secret"] = "0" * 64

    def pass_over_a_result(self):
        self.line("RoundPaired")["entry"]["voided"] = [self.tables[0][7:-6]]

    def change_a_result(self):
        self.line("ResultRecorded")["entry"]["placings"][0]["rank"] = 7

    def add_a_point(self):
        self.results["standings"][-1]["points"] += 1

    def drop_a_table(self):
        del self.files[self.tables[0]]

    def use_another_tables_log(self):
        self.files[self.tables[0]] = self.files[self.tables[1]]

    def start_as_a_player(self):
        self.line("TournamentStarted")["actor"] = self.line("EntrantJoined")["actor"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (Forgery.nothing, "None"),
        (Forgery.swap_two_players, "the seed and the standings give something else"),
        (Forgery.change_the_secret, "not the one that the host committed to"),
        (Forgery.pass_over_a_result, "passes over a result"),
        (Forgery.change_a_result, "gives another result"),
        (Forgery.add_a_point, "standings do not follow"),
        (Forgery.drop_a_table, "is missing"),
        (Forgery.use_another_tables_log, "not the table that was paired"),
        (Forgery.start_as_a_player, "only the tournament's organiser"),
    ],
)
def test_a_forgery_is_named(held, change, words):
    forgery = Forgery(held[1])
    change(forgery)
    assert words in str(forgery.reason())
