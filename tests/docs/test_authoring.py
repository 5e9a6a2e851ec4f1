"""The Python in the designers' pages is true: each block declares, quotes an example, or is run."""

import ast
import inspect
import re
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Meta, Struct

from tests.support.examples import EXAMPLES, example
from turnstream import engine
from turnstream.engine import Rng, Ruleset, layout, testing
from turnstream.engine.options import options_schema
from turnstream.engine.texts import load_texts

DOCS = Path(__file__).parents[2] / "docs"
# The section "Checks" is about Turnstream's own browser tests.
PAGES = {
    name: (DOCS / f"{name}.md").read_text("utf-8").split("\n## Checks\n")[0]
    for name in ("rulesets", "kinds", "boards")
}
SET_BY_THE_PLATFORM = {"untrusted", "earlier"}


def blocks(*pages):
    text = "".join(PAGES[page] for page in pages)
    return re.findall(r"^```python\n(.*?)^```", text, re.S | re.M)


def declarations(statements):
    """The signature of each method and attribute, by name, in the words that the manual uses."""
    found = {}
    for one in statements:
        if isinstance(one, ast.FunctionDef) and one.returns:
            found[one.name] = f"({ast.unparse(one.args)}) -> {ast.unparse(one.returns)}"
        elif isinstance(one, ast.AnnAssign):
            found[one.target.id] = re.sub(r"ClassVar\[(.*)\]", r"\1", ast.unparse(one))
    return {name: re.sub(r"(?<=[a-z])T\b|'", "", text) for name, text in found.items()}


def only_declares(block):
    return all(
        isinstance(one, ast.AnnAssign)
        or (isinstance(one, ast.FunctionDef) and ast.get_docstring(one) and not one.body[1:])
        for one in ast.parse(block).body
    )


def unindented(code):
    return "".join(f"\n{line.strip()}" for line in code.strip().splitlines()) + "\n"


def is_quoted(block):
    sources = (unindented(path.read_text("utf-8")) for path in EXAMPLES.glob("*/turnstream*/*.py"))
    pieces = [unindented(piece) for piece in block.split("\n\n\n")]
    return any(all(piece in source for piece in pieces) for source in sources)


def run(block):
    """Runs a block among the names of the engine and of Cairns, and returns what it defines."""
    cairns = inspect.getmodule(type(example("cairns")))
    names = {**vars(engine), **vars(cairns), "Annotated": Annotated, "Meta": Meta, "Struct": Struct}
    exec(block, names)
    return names


def check_test(names):
    names["test_a_larger_stone_is_refused"]()


def check_version(names):
    (first,) = names["RULES"].earlier
    assert [len(hand) for hand in testing.dealt(first, seats=2).state.hands] == [3, 3]
    assert "stones" not in options_schema(first)["properties"]


def check_cards(names):
    few, free = names["check"]([names["Card"]("Hut", 2), names["Card"]("Well", 0)])
    assert "10 cards" in few
    assert (free.code, free.card, free.values) == ("free", 1, {"name": "Well"})


def check_chess(names):
    class View(Struct):
        board: Annotated[str, names["CHESS"]]

    class Chess(Ruleset[engine.NoOptions, View, names["Step"], names["Step"], View]):
        max_seats = 2
        initial = legal = decide = evolve = result = None

    assert layout.layout_of(Chess())["board"]["cell"] == ("Step.origin", "Step.target")


PARTS = next(block for block in blocks("boards") if block.startswith("Grid("))
RUN = {
    "def test_": check_test,
    "class Version1": check_version,
    "class Card": check_cards,
    "CHESS =": check_chess,
}


def test_the_manual_gives_every_signature_of_a_ruleset():
    real = declarations(ast.parse(inspect.getsource(Ruleset)).body[0].body)
    shown = declarations(one for block in blocks("rulesets") for one in ast.parse(block).body)
    assert shown == {name: real[name] for name in real.keys() - SET_BY_THE_PLATFORM}


@pytest.mark.parametrize("words", RUN)
def test_code_that_is_not_quoted_runs(words):
    (block,) = (one for one in blocks(*PAGES) if words in one)
    RUN[words](run(block))


def test_all_other_code_is_quoted_from_an_example():
    for block in blocks(*PAGES):
        if block != PARTS and not any(words in block for words in RUN):
            assert only_declares(block) or is_quoted(block), block


def test_texts_override_one_another_as_the_manual_says(tmp_path):
    class First(type(example("cairns"))):
        folder = tmp_path

        def own_texts(self, language):
            return {"c": f"own {language}"}

    (tmp_path / "texts/v1").mkdir(parents=True)
    (tmp_path / "texts/en.json").write_text('{"a": "usual", "b": "usual", "c": "usual"}')
    (tmp_path / "texts/v1/en.json").write_text('{"b": "first", "c": "first"}')
    assert load_texts(First()) == {"en": {"a": "usual", "b": "first", "c": "own en"}}
    assert load_texts(type("Second", (First,), {"version": 2})())["en"]["b"] == "usual"


def test_the_parts_take_the_arguments_that_are_shown():
    calls = re.findall(r"^(\w+)(\(.*?\))$", PARTS, re.S | re.M)
    assert {name for name, _ in calls} == {part.__name__ for part in layout.Part.__args__}
    for name, arguments in calls:
        part = getattr(engine, name)
        shown = inspect.signature(eval(f"lambda {' '.join(arguments[1:-1].split())}: None"))
        real = inspect.signature(part).parameters.values()
        assert [(one.name, one.kind, one.default) for one in shown.parameters.values()] == [
            (one.name, one.kind, getattr(part(), one.name)) for one in real
        ]


def test_the_helpers_take_the_arguments_that_are_shown():
    owners = {"": (engine, testing), "rng.": (Rng(b""),), ".": (testing.Outcome,)}
    calls = re.findall(r"`(\w*\.|)(\w+)\(([a-z*][^`]*)\)`", PAGES["rulesets"] + PAGES["kinds"])
    checked = set()
    for prefix, name, arguments in calls:
        holder = next((one for one in owners.get(prefix, ()) if hasattr(one, name)), None)
        if holder:
            real = inspect.signature(getattr(holder, name)).parameters
            shown = re.findall(r"(?:^|, )\**(\w+)", arguments)
            assert shown == [one for one in real if one != "self"][: len(shown)], name
            checked.add(name)
    assert checked >= {"rank", "rank_lowest", "rank_teams", "rank_together", "Blank", "shuffled"}
