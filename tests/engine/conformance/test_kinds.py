import pytest
from msgspec import Struct
from msgspec.structs import replace

from tests.fixtures.kinds import (
    TEAMS,
    Chain,
    Lowest,
    LowPairs,
    Pairs,
    Said,
    Say,
    Short,
    Together,
    Voice,
    Words,
)
from tests.support.examples import KINDS, example
from tests.support.lab.labgames import Add, Added, Pass, Passed
from turnstream.engine import Blank, NoOptions, Refusal, Ruleset, rank, rank_together
from turnstream.engine.conformance import check_game
from turnstream.engine.testing import given
from turnstream.engine.texts import load_texts


def altered(base, **parts):
    return type("Altered", (base,), parts)()


def check(rules, games=12):
    # This is about kinds, so it spares the second process.
    return check_game(rules, games=games, max_moves=100, skip=["randomness"])


@pytest.mark.parametrize("kind", [Short, Pairs, LowPairs, Together, Lowest, Chain])
def test_each_kind_passes_with_no_warning(kind):
    report = check(kind())
    assert (report.findings, report.warnings) == ((), ())


@pytest.mark.parametrize("name", KINDS)
def test_the_example_passes_and_speaks_both_languages(name):
    report = check_game(example(name), games=8)
    assert (report.findings, report.warnings) == ((), ())
    texts = load_texts(example(name))
    assert texts["en"].keys() == texts["it"].keys() >= {"tagline", "rules.1.body"}


def listing(count):
    return altered(
        Short,
        max_seats=2,
        legal=lambda _, state, seat: [Add(n) for n in range(count)] * (seat == state.turns),
        decide=lambda _, state, seat, move, rng: (
            [Added(seat, move.n), Passed(seat)]
            if isinstance(move, Add) and 0 <= move.n < count
            else Refusal("1", "no")
        ),
    )


def blank(*arguments):
    return altered(Chain, blanks=lambda _, s, seat: [Blank(*arguments)] * (seat == len(s.said)))


def proposing(*words):
    return altered(Chain, propose=lambda _, s, seat, rng: [Say(seat, w, Voice.SOFT) for w in words])


def first_letter(_, state, seat, move, rng):
    return Chain().decide(state, seat, move, rng) if move == Pass() or move.word[0] else []


def takes_any_word(_, state, seat, move, rng):
    return [Said(getattr(move, "word", ""))]


class Pick(Struct, frozen=True, tag=True):
    cards: tuple[int, ...]


class PicksAList(Ruleset[NoOptions, Words, Pick, Said, Words]):
    id, name, min_seats, max_seats = "list", "List", 2, 2
    initial, evolve, result, decide = Chain.initial, Chain.evolve, Chain.result, takes_any_word

    def legal(self, state, seat):
        return []

    def blanks(self, state, seat):
        return [Blank("Pick")]

    def propose(self, state, seat, rng):
        return [Pick(())]


MISTAKES = {
    "a seat in no team": (altered(Pairs, teams=lambda *_: [[0, 2], [1]]), "each of its 4 seats"),
    "one team": (altered(Pairs, teams=lambda *_: [[0, 1, 2, 3]]), "two or more teams"),
    "co-operating teams": (altered(Pairs, cooperative=True), "can have no teams"),
    "partners ranked apart": (altered(Pairs, standings=Short.standings), "same rank and score"),
    "teams that differ": (altered(Pairs, teams=lambda *_: TEAMS[::-1]), "another team"),
    "no shared outcome": (altered(Together, standings=Short.standings), "the same `won`"),
    "an undeclared outcome": (altered(Together, cooperative=False), "`cooperative = True`"),
    "the highest ahead": (altered(Lowest, standings=Short.standings), "use `rank_lowest`"),
    "no such move": (blank("Shout"), "names no move"),
    "no such field": (blank("Say", {}, {"wrod": (1, 2)}), "no field 'wrod'"),
    "no input for it": (PicksAList(), "Pick.cards cannot be typed in"),
    "no proposal": (proposing(), "bots need one"),
    "a refused proposal": (proposing("nope"), "propose gives Say"),
    "no check of the range": (altered(Chain, decide=takes_any_word), "outside its blanks"),
    "a crash on no text": (altered(Chain, decide=first_letter), "IndexError"),
    "an own bot that errs": (altered(Short, bot_move=lambda *_: Add(3)), "bot_move gives Add"),
    "too few chances": (altered(Short, win_chances=lambda *_: [1]), "1 shares for 2 seats"),
    "too many moves": (listing(100_001), "offer a `Blank`"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_kit_finds(name):
    rules, words = MISTAKES[name]
    report = check(rules, games=6)
    assert [one for one in report.findings if words in one.detail], report


def shuffling(count):
    return altered(
        Short, setup=lambda _, seats, options, rng: [Added(0, rng.shuffled(range(count))[0])]
    )


DOUBTS = {
    "an open shuffle": (shuffling(12), "the deal shuffles, but the game hides nothing"),
    "the lowest ahead": (altered(Lowest, lowest_wins=False), "set `lowest_wins = True`"),
    "always level": (
        altered(Short, standings=lambda _, totals: rank([{"all": sum(totals)}] * len(totals))),
        "set `cooperative = True`",
    ),
    "many moves": (listing(2001), "lists 2,001 moves"),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_the_kit_warns_of(name):
    rules, words = DOUBTS[name]
    report = check(rules)
    assert report.ok
    assert [words in one.detail for one in report.warnings] == [True]


def test_shuffling_the_order_of_play_raises_no_alarm():
    assert check(shuffling(4)).warnings == ()


def test_a_solo_game_may_be_lost():
    lost = altered(
        Short, min_seats=1, max_seats=1, standings=lambda *_: rank_together(1, {}, won=False)
    )
    assert check(lost).ok


def test_when_takes_a_filled_in_move_and_notices_one_outside_the_blank():
    word, start = Say(0, "word", Voice.LOUD), given(Chain(), seats=2)
    start.when(0, word).then(Said("word"))
    start.when(0, replace(word, word="nope")).then_refused("1")
    start.when(0, replace(word, word="no")).then_refused("1")
    with pytest.raises(AssertionError, match="disagree"):
        given(altered(Chain, decide=takes_any_word), seats=2).when(0, replace(word, word="no"))
