"""Whatever a program answers, it is checked, and learns no draw that is still to come."""

import pytest

from tests.fixtures.programs import heard, parrot
from turnstream.engine import Refusal, Rng, advance, play_on
from turnstream.engine.conformance import check_game
from turnstream.engine.errors import BadInput
from turnstream.engine.programs import ProgramFailed, load_folder
from turnstream.engine.shapes import from_plain, read_move, shapes

WENT = {"type": "Went", "far": 1}
REFUSED = {"value": {"rule": "1", "reason": "no"}}
FUNCTIONS = ["view", "redact", "reveals", "teams", "redeal"]


def standing(seat, **changes):
    return {"seat": seat, "rank": 1, "score": 0, "sources": {}, **changes}


def go(rules, state=None, rng=None, far=0):
    move = read_move(rules, {"type": "Go", "far": far})
    return rules.decide(state or {}, 0, move, rng or Rng(b"seed"))


def went(rules):
    return from_plain(WENT, shapes(rules).events["Went"])


CALLS = {
    "decide": go,
    "check_cards": lambda rules: list(rules.check_cards([{}])),
    "legal": lambda rules: rules.legal({}, 0),
    "evolve": lambda rules: rules.evolve({}, went(rules)),
    "result": lambda rules: rules.result({}),
    "redact": lambda rules: rules.redact(went(rules), 0),
    "teams": lambda rules: rules.teams(2, {}),
    "redeal": lambda rules: rules.redeal({}, Rng(b"seed")),
}


@pytest.mark.parametrize(
    ("call", "answer", "cause"),
    [
        ("legal", "hello \x1b[2J", "hello [2J"),
        ("legal", "[" * 5000, "a bad answer"),
        ("legal", {"values": []}, "unknown field `values`"),
        ("legal", {"value": [{"type": "Fly"}]}, "'Fly'"),
        ("legal", {"error": "line 3\nline 4"}, "line 3 line 4"),
        ("legal", {"error": "frame " * 999 + "the cause"}, "frame the cause"),
        ("legal", {"draw": [6]}, "has no rng"),
        ("evolve", {}, "no state"),
        ("decide", {"value": [{"type": "TableFinished", "standings": []}]}, "'TableFinished'"),
        ("decide", {"value": [WENT | {"version": 1}]}, "unknown field `version`"),
        ("decide", {"value": [WENT | {"far": [0.5]}]}, "the event Went holds 0.5"),
        ("decide", {"value": [WENT | {"far": 2**64}]}, "beyond 2^53"),
        ("decide", f'{{"value":[{{"type":"Went","far":{"[" * 30}{"]" * 30}}}]}}', "nested"),
        ("decide", {"value": [WENT] * 1001}, "<= 1000"),
        ("decide", {"value": [], "state": {}, "then": [None]}, "`then` needs"),
        ("decide", {"draw": [0]}, ">= 1"),
        ("decide", {"draw": [2] * 10_001}, "more than 10,000 draws"),
        ("result", {"value": []}, "each seat once"),
        ("result", {"value": [standing(0), standing(0)]}, "each seat once"),
        ("result", {"value": [standing(0), standing(1, resigned=True)]}, "`resigned`"),
        ("result", {"value": [standing(0), standing(1, rank=3)]}, "rank 3"),
        ("result", {"value": [standing(0), standing(1, score=1)]}, "do not add up"),
        ("result", {"value": [standing(0), standing(1, won=True)]}, "co-operative"),
        ("redact", {"value": {"type": "SeatLeft", "seat": 0}}, "'SeatLeft'"),
        ("redact", {"value": {"far": 1}}, "the type None"),
        ("check_cards", {"value": ["no", {"reason": "no", "other": 1}]}, "there is no card 1"),
        ("check_cards", {"value": [{"reason": "no", "values": {"n": 0.5}}]}, "`values` holds"),
        ("teams", {"value": [[0, 1], [1]]}, "exactly one team"),
        ("redeal", {"value": {"odds": 0.5}}, "whole numbers only"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_answer_names_the_game_the_call_and_the_cause(tmp_path, call, answer, cause):
    rules = load_folder(parrot(tmp_path, answer, functions=FUNCTIONS))
    with pytest.raises(ProgramFailed) as caught:
        CALLS[call](rules)
    said = str(caught.value)
    assert said.startswith(f"parrot failed in {call}: ") and cause in said and said.isprintable()


def test_the_kit_shows_a_long_error_whole(tmp_path):
    trace = " ".join(f"at frame{number}" for number in range(250))
    report = check_game(load_folder(parrot(tmp_path, {"error": trace})), games=1)
    assert f"parrot failed in initial: {trace}" in str(report)


def test_the_program_is_given_exactly_the_draws_that_are_used_up(tmp_path):
    rules = load_folder(parrot(tmp_path, {"draw": [6, 52]}, {"draw": [1000]}, {"value": [WENT]}))
    rng, twin = Rng(b"seed", 7), Rng(b"seed", 7)
    assert go(rules, rng=rng) == [went(rules)]
    drawn = [twin.below(bound) for bound in (6, 52, 1000)]
    assert [asked.get("drawn") for asked in heard(tmp_path)] == [None, drawn[:2], drawn]
    assert rng.draws == 10
    assert {key for asked in heard(tmp_path) for key in asked} == {"call", "args", "then", "drawn"}


def test_a_program_that_peeks_and_refuses_is_ended_with_what_it_saw(tmp_path):
    rules = load_folder(parrot(tmp_path, {"draw": [6]}, REFUSED, {"value": "it was a six"}))
    for _ in range(2):  # A process that lived on would give the third answer.
        with pytest.raises(ProgramFailed, match="refuses a move after drawing"):
            go(rules)


def test_a_move_that_no_log_can_hold_never_reaches_the_program(tmp_path):
    rules = load_folder(parrot(tmp_path, REFUSED))
    assert "whole numbers only" in go(rules, far=0.5).reason
    assert go(rules) == Refusal("1", "no")
    assert len(heard(tmp_path)) == 1


def test_one_answer_serves_all_that_a_table_asks_after_a_move(tmp_path):
    hidden = {"type": "WentAway"}
    then = [None, [], [{"type": "Go"}], "a", "b", "c", [WENT], [hidden], [None], [True]]
    moved = {"value": [WENT], "state": {"at": 1}, "then": then}
    rules = load_folder(parrot(tmp_path, {"value": {"at": 0}}, moved, functions=FUNCTIONS))
    before = rules.initial(2, {})
    state, event = advance(rules, before, go(rules, before)), went(rules)
    assert (state, rules.result(state), rules.to_move(state, 2)) == ({"at": 1}, None, (1,))
    assert [rules.view(state, seat) for seat in (0, 1, None)] == ["a", "b", "c"]
    assert [rules.redact(event, seat) for seat in (0, 1, None)] == [event, hidden, None]
    assert rules.reveals(event)
    assert [asked["call"] for asked in heard(tmp_path)] == ["initial", "decide"]


def test_a_program_need_not_answer_ahead(tmp_path):
    answers = ([WENT], {"at": 1}, [standing(1, rank=2), standing(0)])
    rules = load_folder(parrot(tmp_path, *({"value": one} for one in answers)))
    standings = rules.result(advance(rules, {}, go(rules)))
    assert [(one.seat, one.rank) for one in standings] == [(0, 1), (1, 2)]
    assert [asked["call"] for asked in heard(tmp_path)] == ["decide", "evolve", "result"]


def test_a_moment_that_no_header_can_hold_is_not_played_on(tmp_path):
    rules = load_folder(parrot(tmp_path))
    with pytest.raises(BadInput, match="beyond 2"):
        play_on.origin_of(rules, {"at": 2**70}, 0, ("", 0, ""))


def test_a_program_recalls_from_the_events_as_the_seat_saw_them(tmp_path):
    folder = parrot(tmp_path, {"value": {"far": 1}}, functions=["recall"])
    rules = load_folder(folder)
    assert rules.recall({}, 1, {}, [went(rules), {"type": "WentUnseen"}]) == {"far": 1}
    assert heard(folder) == [
        {"call": "recall", "args": [{}, 1, {}, [WENT, {"type": "WentUnseen"}]]}
    ]
