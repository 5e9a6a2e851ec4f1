"""Makes the client's table of look-alike characters from Unicode's data (UTS #39).

Run `python -m tests.web.look_alikes` after upgrading confusable-homoglyphs, which holds that data.
"""

import json
from collections import defaultdict
from pathlib import Path
from unicodedata import category, normalize

from confusable_homoglyphs.confusables import confusables_data

TABLE = Path(__file__).parents[2] / "services/turnstream/gateway/web/vendor/look-alikes.js"


def bare(text):
    """The library writes a right-to-left character between two direction marks."""
    return text.replace("\u200e", "")


def prototypes():
    """By character, the text that stands for all that look like it. The library lists each pair
    both ways, so that is the one with most look-alikes, or else the longer or the lower."""
    alike = {bare(one): [bare(o["c"]) for o in others] for one, others in confusables_data.items()}

    def standing(text):
        return -len(alike[text]), -len(text), text

    found = {one: min([one, *others], key=standing) for one, others in alike.items()}
    return {one: first for one, first in found.items() if one != first and len(one) == 1}


def module():
    found, grouped = prototypes(), defaultdict(str)
    for char, prototype in sorted(found.items()):
        plain = normalize("NFKD", char)
        # The client decomposes names itself, so what follows from that can be left out.
        follows = plain != char and "".join(found.get(one, one) for one in plain) == prototype
        if not follows and normalize("NFD", char) == char and category(char)[0] != "Z":
            grouped[prototype] += char
    table = json.dumps(grouped, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return f"export default {table};\n"


if __name__ == "__main__":
    TABLE.write_text(module(), "utf-8")
