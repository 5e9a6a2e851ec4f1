import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from tests.engine.bots.toys import Bid, SealedBids
from turnstream.engine import NoOptions, rank
from turnstream.engine.simulation import Series, Tally, balance_report, charts, play_all

MARKUP = '<script>alert("&")</script>'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data + "\n"


def summarised(rules, games):
    tally = Tally(plan := Series(rules, NoOptions(), ("random",) * 2, games))
    for game in play_all(plan):
        tally.add(game)
    return tally.summary(seconds=1)


def boxes(markup):
    svg = ElementTree.fromstring(markup[markup.index("<svg") :])
    return [
        {name: float(rect.get(name)) for name in ("x", "width", "height")}
        for rect in svg.iter("rect")
    ]


@pytest.mark.parametrize("games", [1, 200])
def test_the_report_has_every_chart_and_needs_no_other_file(games):
    summary = summarised(SealedBids(), games)
    source = balance_report(SealedBids(), summary)
    assert re.findall(r'<svg[^>]* aria-label="([^"]*)"', source) == [
        "Win rate by seat",
        "Win rate by starting order",
        "Win rate by bot",
        "Game length",
        "Score sources",
        "Kinds of move",
    ]
    page = Page(source)
    assert f"{summary.wins[0]}/{games}" in page.text
    assert "No clear difference" in page.text
    assert not page.attributes & {"src", "href"}


def test_an_unfair_seat_is_pointed_out():
    class Unfair(SealedBids):
        def legal(self, state, seat):
            return [bid for bid in super().legal(state, seat) if seat or bid == Bid([3])]

    report = balance_report(Unfair(), summarised(Unfair(), 60))
    assert "seat 0 is ahead, seat 1 is behind" in report


def test_a_designers_words_stay_text():
    class Marked(SealedBids):
        name = MARKUP

        def result(self, state):
            return None if None in state.bids else rank([{MARKUP: bid} for bid in state.bids])

    summary = replace(summarised(Marked(), 5), options={"motto": MARKUP})
    page = Page(balance_report(Marked(), summary))
    assert "script" not in page.tags
    assert f"{MARKUP}: balance report" in page.text
    assert f"motto={MARKUP}" in page.text
    assert f"{MARKUP}, winners" in page.text


def test_bars_are_to_scale_on_both_sides_of_zero():
    gain, loss = boxes(charts.bars("Points", {"all": {"gain": 30, "loss": -10}}))
    assert gain["width"] == pytest.approx(3 * loss["width"], abs=0.2)
    assert loss["x"] + loss["width"] == pytest.approx(gain["x"], abs=0.2)


def test_a_histogram_puts_every_game_in_a_bin():
    bins = boxes(charts.histogram("Length", {100: 1, 101: 2, 199: 6}, "moves"))
    assert len(bins) == 20
    assert [one["height"] for one in bins if one["height"]] == [60, 120]
