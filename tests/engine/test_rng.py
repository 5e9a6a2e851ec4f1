from collections import Counter

import pytest

from turnstream.engine import QuickRng, Rng


def test_a_draw_depends_on_its_position_alone():
    rng = Rng(b"seed")
    rng.shuffled(range(8))
    assert rng.draws == 7
    assert rng.below(10**30) == Rng(b"seed", 7).below(10**30) != Rng(b"other", 7).below(10**30)


def test_a_draw_with_one_outcome_still_counts():
    rng = Rng(b"seed")
    assert (rng.below(1), rng.choice("a"), rng.shuffled("a"), rng.shuffled("")) == (
        0,
        "a",
        ["a"],
        [],
    )
    assert rng.draws == 2


@pytest.mark.parametrize("rng", [Rng(b"seed"), QuickRng(0)])
def test_every_order_of_a_shuffle_is_equally_likely(rng):
    counts = Counter(tuple(rng.shuffled("abcd")) for _ in range(4800))
    chi_square = sum((count - 200) ** 2 / 200 for count in counts.values())
    assert len(counts) == 24
    assert chi_square < 49.7  # 23 degrees of freedom, p = 0.001.


def test_a_draw_from_nothing_is_an_error():
    with pytest.raises(ValueError, match="at least 1"):
        Rng(b"seed").choice([])
