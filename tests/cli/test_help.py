import re

import pytest

from tests.fixtures.cli import runner


@pytest.mark.parametrize("words", [(), ("--help",)])
def test_the_list_of_commands_says_what_each_does(capsys, words):
    done = runner(capsys)(*words)
    assert done.status == 0
    assert re.search(r"export +Print the log", done.out)
    assert re.search(r"cards +Export a game's card set", done.out)
