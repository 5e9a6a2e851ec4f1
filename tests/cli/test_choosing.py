import sys

import pytest

from turnstream.cli import launch, main
from turnstream.cli.choosing import by_process, chosen_games
from turnstream.engine import registry
from turnstream.engine.errors import BadInput


@pytest.mark.parametrize(
    ("listed", "games"),
    [
        ("dragon", ["dragon"]),
        (" spiel-go , dragon@1,spiel-go,", ["spiel-go", "dragon@1"]),
        ("spiel-che*,b*", ["spiel-checkers", "spiel-chess", "build"]),
    ],
)
def test_a_list_names_games_and_patterns(listed, games):
    assert chosen_games(listed) == games


def test_up_gives_a_family_one_process_and_every_other_game_its_own():
    groups = by_process(chosen_games("*"))
    assert groups.pop("spiel-*") == registry.family_ids("spiel")
    assert groups == {game: [game] for game in registry.installed_ids()}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            "up --games dragon,chess",
            "no game 'chess'; choose from build, dragon, railways, spiel-*",
        ),
        ("up --games spiel-ches", "no game 'spiel-ches'; choose from spiel-amazons, "),
        ("up --games z*", "no game 'z*'"),
        ("up --games ,", "name at least one game"),
        ("service build,dragon@99", "version 99 of dragon is not installed"),
        ("service dragon,bots", "run bots by itself"),
        ("service dragon,chess", "no game 'chess'"),
    ],
)
def test_a_wrong_list_is_refused_before_anything_starts(arguments, words, capsys):
    assert main(arguments.split()) == 2
    assert words in capsys.readouterr().err


def test_the_list_can_come_from_the_environment(monkeypatch, capsys):
    monkeypatch.setenv("TURNSTREAM_GAMES", "chess")
    assert main(["up"]) == 2
    assert "no game 'chess'" in capsys.readouterr().err


def test_without_openspiel_its_games_say_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    assert chosen_games("*") == registry.installed_ids()
    for ask, name in (
        (chosen_games, "dragon,spiel-*"),
        (launch.main_of, "spiel-chess"),
        (registry.versions_of.__wrapped__, "spiel-chess"),
    ):
        with pytest.raises(BadInput, match=r"pip install 'turnstream\[openspiel\]'"):
            ask(name)
