import pytest

from tests.rulesets.spiel.playing import BOARDS, positions
from turnstream.engine import QuickRng, advance
from turnstream.engine.bots import choose
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.shapes import to_plain
from turnstream.engine.texts import fill, load_texts
from turnstream.rulesets.spiel import checkers, chess, go
from turnstream.rulesets.spiel.backgammon import Blocked
from turnstream.rulesets.spiel.connect_four import Drop

BACKGAMMON, CHECKERS, CHESS, CONNECT_FOUR, GO, OTHELLO = map(load_ruleset, BOARDS)
STALEMATE = (
    "e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 b8c8 f7g6 c8e6"
)


def played(rules, moves, state=None):
    """The state after these moves, and all their events."""
    state, events = state or rules.initial(2, resolve_options(rules, {})), []
    for move in moves:
        (seat,) = rules.to_move(state, 2)
        events += (new := rules.decide(state, seat, move, QuickRng(0)))
        state = advance(rules, state, new)
    return state, events


def chess_game(moves):
    return played(CHESS, [chess.Move(one[:2], one[2:4], one[4:] or None) for one in moves.split()])


def told(rules, events, language="en"):
    texts = load_texts(rules)[language]
    plain = map(to_plain, events)
    return [fill(texts[f"event.{one['type']}"], one, texts, ["Ada", "Bo"]) for one in plain]


@pytest.mark.parametrize(
    ("moves", "english", "italian"),
    [
        ("g1f3", "Ada plays 1. Nf3.", "Ada gioca 1. Cf3."),
        ("e2e4 f7f5 d1h5", "Ada plays 2. Qh5+: check.", "Ada gioca 2. Dh5+: scacco."),
        (
            "a2a3 e7e5 a3a4 e5e4 d2d4 e4d3",
            "Bo plays 3… exd3, taking a pawn.",
            "Bo gioca 3… exd3, cattura un pedone.",
        ),
        (
            "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1",
            "Ada plays 4. O-O, castling short.",
            "Ada gioca 4. O-O, arrocco corto.",
        ),
        (
            "a2a4 b7b5 a4b5 h7h6 b5b6 h6h5 b6a7 h5h4 a7b8R",
            "Ada plays 5. axb8=R, taking a knight.",
            "Ada gioca 5. axb8=T, cattura un cavallo.",
        ),
    ],
)
def test_chess_is_told_in_each_languages_notation(moves, english, italian):
    _, events = chess_game(moves)
    assert (told(CHESS, events)[-1], told(CHESS, events, "it")[-1]) == (english, italian)


@pytest.mark.parametrize(
    ("moves", "news", "line", "ranks"),
    [
        ("f2f3 e7e5 g2g4 d8h4", "checkmate", "Checkmate: Bo wins.", {0: 2, 1: 1}),
        (STALEMATE, "stalemate", "A draw by stalemate.", {0: 1, 1: 1}),
        ("g1f3 g8f6 f3g1 f6g8 " * 2, "repetition", "come up three times", {0: 1, 1: 1}),
    ],
)
def test_chess_says_why_it_ended(moves, news, line, ranks):
    state, events = chess_game(moves)
    assert line in told(CHESS, events)[-1]
    assert CHESS.view(state, 0).news == news
    assert {one.seat: one.rank for one in CHESS.result(state)} == ranks


def test_the_king_is_marked_exactly_when_openspiel_writes_check():
    checks, endings = 0, set()
    for seed in range(6):
        for state, events in list(positions(CHESS, seed))[1:]:
            view = CHESS.view(state, None)
            marked = [view.board[square] for square in view.checked]
            assert marked == (["kK"[events[0].seat]] if events[0].check else [])
            checks += len(marked)
        endings.add(events[-1].how)
    assert checks > 50
    assert endings >= {"fifty", "material"}


@pytest.mark.parametrize("game", BOARDS)
def test_every_event_is_told_in_words(game):
    rules = load_ruleset(game)
    events = [event for _, new in positions(rules, seed=2) for event in new]
    for language in ("en", "it"):
        for line in told(rules, events, language):
            assert line[0].isupper() and line.endswith("."), line
            assert not any(word in line for word in ("{", "null", "true", "false")), line


def test_backgammons_steps_make_up_exactly_openspiels_actions():
    turns = [state for state, _ in positions(BACKGAMMON, seed=3) if not state.begun][:-1]
    for state in (*turns[::10], *turns[-12:]):
        native, reached = BACKGAMMON.native(state), set()
        for first in BACKGAMMON.legal(state, seat := native.current_player()):
            half, _ = played(BACKGAMMON, [first], state)
            seconds = BACKGAMMON.legal(half, seat) if half.begun else ()
            ends = [played(BACKGAMMON, [second], half)[0] for second in seconds] or [half]
            reached |= {BACKGAMMON.view(end, 0).points for end in ends}
        whole = (BACKGAMMON.evolve(state, Blocked(seat, one)) for one in native.legal_actions())
        assert reached == {BACKGAMMON.view(one, 0).points for one in whole}


def test_a_backgammon_step_moves_one_checker_on_the_board_and_uses_its_die():
    def count(view, place, seat):
        return (
            getattr(view, place)[seat] if isinstance(place, str) else view.points[place].count(seat)
        )

    for state, _ in positions(BACKGAMMON, seed=4):
        for seat in BACKGAMMON.to_move(state, 2):
            step = BACKGAMMON.legal(state, seat)[-1]
            after, (stepped, *_) = played(BACKGAMMON, [step], state)
            old, new = BACKGAMMON.view(state, seat), BACKGAMMON.view(after, seat)
            assert count(new, step.origin, seat) == count(old, step.origin, seat) - 1
            assert count(new, step.target, seat) == count(old, step.target, seat) + 1
            assert new.bar[1 - seat] == old.bar[1 - seat] + stepped.hit
            if after.begun and step.target != "off":
                (die,) = set(new.used) - set(old.used)
                assert new.dice[die] == old.pips[seat] - new.pips[seat]


def test_gos_count_agrees_with_openspiels_winner():
    counted = 0
    for seed in range(60):
        *_, (state, events) = positions(GO, seed)
        first, second = GO.result(state)
        assert events[-1].winners == ((first.seat,) if second.rank == 2 else ())
        counted += first.score > second.score
    assert counted > 40


def test_go_counts_territory_and_captures_and_the_half_point_of_komi():
    def game(*points):
        return played(GO, [go.Place(point.upper()) if point else go.Pass() for point in points])

    state, events = game("a2", "a1", "b1", "j9", None, None)
    assert told(GO, events)[2] == "Ada plays B1, capturing 1 stone."
    assert told(GO, events)[-1] == "Both have passed. Bo wins on the count."
    assert GO.result(state)[1].sources == {"stones": 2, "territory": 1}

    state, _ = game("a1", "j9", *(one for row in range(2, 9) for one in (f"a{row}", None)), None)
    white, black = GO.result(state)
    assert (white.seat, white.score, black.score, black.rank) == (1, 8, 8, 2)


@pytest.mark.parametrize("size", [9, 13, 19])
def test_go_has_a_board_of_the_size_asked_for(size):
    state = GO.initial(2, resolve_options(GO, {"size": size}))
    corner = GO.legal(state, 0)[-2]
    assert corner.point == {9: "J9", 13: "N13", 19: "T19"}[size]
    board = GO.view(played(GO, [corner], state)[0], 0).board
    assert board == (*["." * size] * (size - 1), "." * (size - 1) + "X")


def test_othello_counts_the_turned_discs_and_passes_for_who_has_no_move():
    lines = [
        line
        for seed in range(8)
        for _, new in positions(OTHELLO, seed)
        for line in told(OTHELLO, new)
    ]
    assert lines[0].endswith("turning 1 disc.")
    assert any(line.endswith("has no move, and passes.") for line in lines)


def test_checkers_says_that_a_jump_is_due():
    state, _ = played(CHECKERS, [checkers.Move("c3", "d4"), checkers.Move("f6", "e5")])
    assert CHECKERS.view(state, 0).news == "jump"
    _, events = played(CHECKERS, CHECKERS.legal(state, 0), state)
    assert told(CHECKERS, events) == ["Ada jumps d4×f6, taking a piece."]


def test_connect_four_marks_the_winning_line():
    state, _ = played(CONNECT_FOUR, map(Drop, (0, 0, 1, 1, 2, 2, 3)))
    assert CONNECT_FOUR.view(state, 0).line == (35, 36, 37, 38)


def thought(rules, state, seed=0):
    (seat,) = rules.to_move(state, 2)
    options = resolve_options(rules, {})
    return choose(rules, 2, options, rules.view(state, seat), seat, "normal", seed)


def test_the_bots_mate_take_a_hanging_queen_and_block_a_line():
    assert thought(CHESS, chess_game("f2f3 e7e5 g2g4")[0]) == chess.Move("d8", "h4")
    assert thought(CHESS, chess_game("e2e4 g8f6 d1h5")[0]) == chess.Move("f6", "h5")
    assert thought(CONNECT_FOUR, played(CONNECT_FOUR, map(Drop, (6, 0, 6, 0, 6)))[0]) == Drop(6)


def test_the_chances_in_a_review_go_to_the_seat_that_is_ahead():
    queen_up, _ = chess_game("e2e4 g8f6 d1h5 f6h5")
    assert CHESS.win_chances(queen_up, QuickRng(0))[1] > 0.9
    three, _ = played(CONNECT_FOUR, map(Drop, (2, 2, 3, 3, 4, 4)))
    rng = QuickRng(0)
    assert sum(CONNECT_FOUR.win_chances(three, rng)[0] for _ in range(200)) > 120
