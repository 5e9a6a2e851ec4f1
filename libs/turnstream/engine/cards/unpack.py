"""A program that turns a workbook on standard input into rows of text, as JSON.

It runs in a process of its own, within limits, because the reader allocates every cell up to the
farthest one that a file names, and ends the process when it cannot. It prints an object with the
rows of each visible sheet, or the code of a fault.
"""

import io
import json
import re
import resource
import sys
import zipfile
from contextlib import suppress

from python_calamine import (
    CalamineError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

from turnstream.contracts import limits

# The reader gives a blank for a formula that has failed or was never worked out, and a blank would
# be read as the column's default. These edits make such a cell a text, such as #DIV/0!.
_SHOW_FAILED_FORMULAS = {
    rb'(<c [^<>]*)\bt="e"': rb'\1t="str"',
    rb'(<c(?: [rs]="\w+")*)(?: t="n")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>': (
        rb'\1 t="str"><v>=\2</v></c>'
    ),
    rb' office:string-value="" calcext:value-type="error"': b"",
}


def _limit_this_process() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limits.WORKBOOK_CPU_SECONDS,) * 2)
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY_BYTES,) * 2)


def _repacked(data: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as copy:
        if sum(part.file_size for part in source.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            raise MemoryError
        for part in source.infolist():
            content = source.read(part)
            for pattern, replacement in _SHOW_FAILED_FORMULAS.items():
                content = re.sub(pattern, replacement, content)
            copy.writestr(part.filename, content)
    return out.getvalue()


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits. With just three decimals, 1.125 could be read as 1125.
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.15g}")
    return str(value)


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    book = load_workbook(io.BytesIO(_repacked(data) if data.startswith(b"PK") else data))
    sheets, cells, characters = {}, 0, 0
    for about in book.sheets_metadata:
        if (about.typ, about.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
            continue
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        if cells > limits.WORKBOOK_CELLS:
            raise MemoryError
        rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            if left == right <= last_column:  # A cell that is merged downwards is for each row.
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
        characters += len(about.name) + sum(len(cell) for row in rows for cell in row)
        if characters > limits.CARD_SET_BYTES:
            raise MemoryError
        sheets[about.name] = rows
    return sheets


def _answer(data: bytes) -> object:
    try:
        return _sheets(data)
    except MemoryError:
        return "huge_workbook"
    except PasswordError:
        return "locked_workbook"
    except CalamineError as error:
        return "huge_workbook" if "limit exceeded" in str(error) else "bad_workbook"


if __name__ == "__main__":
    _limit_this_process()
    print(json.dumps(_answer(sys.stdin.buffer.read())))
