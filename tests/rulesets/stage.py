"""Shows a served board at any position, in as much room as the page leaves it on a phone."""

import re
from typing import Any, NamedTuple

from turnstream.engine import Rng
from turnstream.engine.options import resolve_options, split_options
from turnstream.engine.shapes import to_plain
from turnstream.engine.testing import Position, dealt
from turnstream.engine.texts import load_texts

NAMES = ["Ada", "Bartholomew Longname", "Cy", "Philippa", "Ed", "Massimiliano"]
HEIGHT = 440
# These are a board's widths on screens of 320, 360 and 390 pixels. Italian has the longer words.
PHONES = [(304, "it"), (344, "en"), (374, "it")]
PROGRAMMERS_TEXT = re.compile(r"[a-z]\.[a-zA-Z]{2}|[a-z]_[a-z]|[{}]|undefined|\bnull\b|NaN")

_SET_UP = """async ({ folder, texts, shared, height }) => {
    const { html, render } = await import("/static/core/preact.js");
    const { fill } = await import("/static/core/template.js");
    const board = await import(`${folder}/board.js`);
    await new Promise((onload) => document.head.append(Object.assign(
        document.createElement("link"), { rel: "stylesheet", href: `${folder}/board.css`, onload },
    )));
    const box = document.createElement("div");
    Object.assign(box, { id: "stage", className: "ts-board" });
    Object.assign(box.style, { height: `${height}px`, overflow: "auto", padding: "0" });
    document.getElementById("app").replaceWith(box);

    const complete = (props) => {
        const words = texts[props.lang];
        const t = (key, data = {}) => fill(words[key] ?? key, data, words, props.names);
        return { ...shared, ...props, t, act: (move) => stage.sent.push(move) };
    };
    const show = (props, width) => {
        stage.sent = [];
        box.style.width = `${width}px`;
        render(null, box);
        render(html`<${board.default} ...${complete(props)} />`, box);
    };
    const inChoice = (selector) => [...box.querySelectorAll(`[data-choice] ${selector}`)];

    // Follows every chain of steps inside the choice, and measures each choice on the way.
    const explore = async (props, width) => {
        const [paths, seen, choices] = [[[]], new Set(), []];
        for (const path of paths) {
            show(props, width);
            await null;
            for (const place of path) {
                inChoice("[data-step]")[place].click();
                await null;
            }
            const regions = [...box.querySelectorAll("[data-choice]")];
            // Two columns can bring up the same desk, so the pressed button counts too.
            const pressed = [...box.querySelectorAll("[aria-pressed]")].map((b) => b.ariaPressed);
            const look = [...regions.map((region) => region.outerHTML), ...pressed].join();
            if (seen.has(look)) continue;
            seen.add(look);
            const whole = regions[0].getBoundingClientRect();
            const astray = inChoice("button").filter((button) => {
                const { left, right } = button.getBoundingClientRect();
                return left < whole.left - 1 || right > whole.right + 1;
            });
            inChoice("[data-move]").forEach((button) => button.click());
            inChoice("[data-step]").forEach((button, place) => {
                // Changing one's mind leads only to choices that another path reaches.
                const rival = button.parentElement.querySelector(":scope > [aria-pressed=true]");
                if (!rival) paths.push([...path, place]);
            });
            choices.push({
                path, regions: regions.length, height: whole.height, astray: astray.length,
                overhang: box.scrollWidth - box.clientWidth, scrolled: box.scrollTop,
                text: box.innerText, moves: stage.sent,
            });
        }
        return choices;
    };
    window.stage = { board, complete, show, explore, sent: [] };
}"""


class Step(NamedTuple):
    before: Position
    seat: int
    move: Any
    after: Any


def random_game(rules, seed=0, prefer=None, **options):
    """A game with the most seats. A move for which `prefer` holds is made whenever there is one."""
    position = dealt(rules, seats=rules.max_seats, seed=seed, **options)
    rng, steps = Rng(str(seed).encode()), []
    while not rules.result(position.state):
        (seat,) = rules.to_move(position.state, position.seats)
        legal = position.legal(seat)
        move = rng.choice([*filter(prefer, legal)] or legal)
        steps.append(Step(position, seat, move, position.when(seat, move)))
        position = steps[-1].after
    return steps


class Stage:
    def __init__(self, tab, rules, **options):
        self.tab, self.rules, self.box = tab, rules, tab.page.locator("#stage")
        plain, cards = split_options(rules, resolve_options(rules, options))
        tab.page.evaluate(
            _SET_UP,
            {
                "folder": f"/api/v1/rulesets/{rules.id}/{rules.version}/assets/board",
                "texts": load_texts(rules),
                "shared": {"options": plain, "cards": cards, "hint": None, "version": 1},
                "height": HEIGHT,
            },
        )

    def props(self, position, seat, events=(), language="en"):
        rules = self.rules
        told = [to_plain(seen) for event in events if (seen := rules.redact(event, seat))]
        return {
            "state": to_plain(rules.view(position.state, seat)),
            "seat": seat,
            "toMove": list(rules.to_move(position.state, position.seats)),
            "legal": to_plain(position.legal(seat)),
            "recent": [{"version": 1, "type": data.pop("type"), "data": data} for data in told],
            "names": NAMES[: position.seats],
            "lang": language,
        }

    def show(self, position, seat, events=(), language="en", width=344):
        props = self.props(position, seat, events, language)
        self.tab.page.evaluate("([props, width]) => stage.show(props, width)", [props, width])

    def ask(self, name, position, seat, move=None, language="en"):
        """Calls one of the board's exported functions."""
        return self.tab.page.evaluate(
            "([name, props, move]) => stage.board[name](stage.complete(props), move)",
            [name, self.props(position, seat, (), language), to_plain(move)],
        )

    @property
    def sent(self):
        return self.tab.page.evaluate("stage.sent")

    def changes(self, within):
        """The change that is shown in each of these elements, or 0 where none is."""
        texts = self.box.locator(within).evaluate_all(
            "all => all.map((one) => one.querySelector('.ts-change')?.textContent ?? '0')"
        )
        return [int(text.replace("−", "-").replace("$", "")) for text in texts]

    def assert_choice_fits(self, position, seat, events=(), stepped=()):
        """On each phone, every choice on the way to a move fits, and they offer all legal moves.

        `stepped` names the fields that a stepper sets, of which only the first value is tried.
        """

        def distinct(moves):
            return {str({k: v for k, v in move.items() if k not in stepped}) for move in moves}

        for width, language in PHONES:
            props = self.props(position, seat, events, language)
            explore = "([props, width]) => stage.explore(props, width)"
            choices = self.tab.page.evaluate(explore, [props, width])
            for choice in choices:
                where = (width, choice["path"], choice["height"], props["legal"][0])
                assert choice["regions"] == 1, where
                assert 0 < choice["height"] <= HEIGHT, where
                assert (choice["astray"], choice["overhang"], choice["scrolled"]) == (0, 0, 0), (
                    where
                )
                assert not PROGRAMMERS_TEXT.search(choice["text"]), choice["text"]
            offered = [move for choice in choices for move in choice["moves"]]
            assert distinct(offered) == distinct(props["legal"])

    def assert_moves_are_explained(self, steps):
        """Each move has a sentence in both languages, and says so if it could not be undone.

        Returns the types of the moves that the board calls safe.
        """
        answers = self.tab.page.evaluate(
            """(all) => all.map(([props, move]) => [
                stage.board.reveals(stage.complete(props), move),
                ["en", "it"].map((lang) =>
                    stage.board.consequence(stage.complete({ ...props, lang }), move)),
            ])""",
            [
                [{**self.props(step.before, step.seat), "legal": []}, to_plain(step.move)]
                for step in steps
            ],
        )
        safe = set()
        for (before, _, move, after), (reveals, sentences) in zip(steps, answers, strict=True):
            assert len(set(sentences)) == 2, sentences
            for sentence in sentences:
                assert sentence.endswith(".") and not PROGRAMMERS_TEXT.search(sentence), sentence
            if not reveals:
                assert after.draws == before.draws, move
                assert not any(map(self.rules.reveals, after.events)), move
                assert not self.rules.result(after.state), move
                safe.add(type(move).__name__)
        return safe


def events_of(steps):
    return [event for step in steps for event in step.after.events]
