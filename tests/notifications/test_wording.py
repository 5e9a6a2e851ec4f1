import re

import pytest

from turnstream.contracts.notices import NOTICE_KINDS
from turnstream.notifications.wording import TEXTS


def fields(texts):
    return {key: set(re.findall(r"\{(\w+)", text)) for key, text in texts.items()}


@pytest.mark.parametrize("language", TEXTS)
def test_a_language_has_a_headline_for_every_notice_and_every_other_text(language):
    assert NOTICE_KINDS.keys() <= TEXTS[language].keys()
    assert fields(TEXTS[language]) == fields(TEXTS["en"])
