"""A table that plays on starts from that moment. Only what nobody could know is dealt anew."""

import json
import re

import pytest
from msgspec.structs import replace

from tests.rulesets.build import positions as build
from tests.rulesets.railways.positions import ATLANTIC, company, trading
from tests.support.playing import play, refusal, started_table
from turnstream.engine import QuickRng
from turnstream.engine.audit import audit_file
from turnstream.engine.options import resolve_options
from turnstream.engine.play_on import origin_of, starting_state
from turnstream.engine.registry import load_ruleset
from turnstream.engine.testing import dealt

BOTH_VERSIONS = pytest.mark.parametrize("version", [1, 2])


def played_on(rules, state, seed=0, **options):
    origin = origin_of(rules, state, 0, ("", 0, ""))
    return starting_state(rules, origin, resolve_options(rules, options), QuickRng(seed))


@BOTH_VERSIONS
def test_railways_keeps_hidden_cash_and_the_dividends_so_far(version):
    rules, cash = load_ruleset("railways", version), (1100, 1000, 800, 100, 200)
    game = trading(company(ATLANTIC, (1, 2, 0, 1, 1)), cash=cash, open_cash=False, rules=rules)
    moment = replace(game.state, dividends=(300, 700, 0, 300, 300))
    assert played_on(rules, moment, open_cash=False) == moment


@BOTH_VERSIONS
def test_build_keeps_hands_investments_and_markers_and_shuffles_the_deck(version):
    rules = load_ruleset("build", version)
    moment = dealt(rules, seats=3, cards=build.CARDS).state
    saver = replace(moment.players[1], invested=(build.BALL,), markers=(build.GOLD,))
    moment = replace(moment, players=(moment.players[0], saver, moment.players[2]))
    start = played_on(rules, moment, cards=build.CARDS)
    assert start.deck != moment.deck and sorted(start.deck) == sorted(moment.deck)
    assert replace(start, deck=moment.deck) == moment


@BOTH_VERSIONS
def test_dragon_draws_only_a_face_down_super_event_anew(version):
    rules = load_ruleset("dragon", version)
    moment = dealt(rules, seats=2, super_events="hidden").state
    starts = [played_on(rules, moment, seed, super_events="hidden") for seed in range(5)]
    assert len({start.face_down for start in starts}) > 1
    assert all(replace(start, face_down=moment.face_down) == moment for start in starts)


def test_a_server_starts_from_the_moment_and_keeps_its_secrets_until_the_end(server):
    players = ada, bo, cy = [server.player(name) for name in ("Ada", "Bo", "Cy")]
    table = started_table(players, "railways", options={"open_cash": False}, rated=False)
    play(players, table, moves=25)
    then = [player.view(table) for player in players]
    assert any(any(view["state"]["dividends"]) for view in then)
    play(players, table)

    made = ada.post(f"/tables/{table}/play-on", version=then[0]["version"], seat=then[0]["seat"])
    again = made["table_id"]
    for player in sorted((bo, cy), key=lambda one: one.view(table)["seat"]):
        player.join(again)
    sent = [made, bo.table(again), bo.events(again)]
    ada.start(again)
    assert [one.view(again)["state"] for one in players] == [view["state"] for view in then]

    for reader in (bo, server.client()):
        sent += [reader.table(again), reader.events(again)]
        assert refusal(reader.log, again).code == "game_not_over"
    assert not re.search('"(cash|dividends|put_away)"', json.dumps(sent))
    play(players, again)
    assert audit_file(ada.log(again)).ok
