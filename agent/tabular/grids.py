"""A table file as numbered rows of text, with the empty rows left out."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from agent.errors import SourceError
from agent.text.clean import clean

MOST_ROWS = 100_000
ROWS_ABOVE_HEADER = 50
LARGEST_UNPACKED = 500 * 2**20
FORMULA = re.compile(r"'*\s*[=+\-@]")  # what a spreadsheet would run, and what was marked so that it does not
TOO_LONG = f"It has more than {MOST_ROWS:,} rows. Split it."

csv.field_size_limit(2**24)


@dataclass(frozen=True)
class Grid:
    sheet: str
    rows: list[tuple[int, list[str]]]  # numbered as a spreadsheet shows them


def of_text(text: str, header: str = "") -> Grid:
    """`header` is the header line, if known: it shows the separator even where the cells are full of commas."""
    from clevercsv import Detector

    text = re.sub(r"\A\s*```\w*\n(.*\n)```\s*\Z", r"\n\1", clean(text), flags=re.DOTALL)  # pasted from a chat
    if hint := re.match(r"sep=(.)\n", text):  # Excel's own way to name the separator
        header, text = f"a{hint[1]}b", text[len("sep=;") :]
    dialect = Detector().detect(clean(header) or text[:20_000], delimiters=[",", ";", "\t", "|"])
    separator = (dialect and dialect.delimiter) or "\x1f"  # none: one column
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = _filled([_unmarked(cell) for cell in row] for row in reader)
    except csv.Error as error:
        raise SourceError(f"Line {reader.line_num} cannot be read ({error}). Save it as CSV again.") from error
    # A quotation mark that is never closed takes in all the rows below it.
    if rows and text.count('"') % 2 and "\n" in rows[-1][1][-1]:
        raise SourceError(f'Row {rows[-1][0]} opens a quotation mark (") and never closes it.')
    return Grid("", rows)


def of_workbook(content: bytes, *, formulas: bool) -> list[Grid]:
    """The visible sheets. A formula is read as its own text, or as the value that Excel last gave it."""
    import openpyxl

    try:
        check_package(content)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=not formulas)
        grids = []
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write wrong ones
            grids.append(Grid(sheet.title, _filled(map(cell_text, row) for row in sheet.iter_rows(values_only=True))))
    except SourceError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a broken file
        raise SourceError("It is damaged, or not an Excel workbook. Save it as .xlsx again.") from error
    return grids


def check_package(content: bytes) -> None:
    """An Office file is a zip archive, unless it has a password."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SourceError("It is encrypted, or in an old Office format. Save a copy without a password, as a new file.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise SourceError("It unpacks to more than 500 MB. Split it.")


def cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _unmarked(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _filled(rows: Iterable[Iterable[str]]) -> list[tuple[int, list[str]]]:
    filled: list[tuple[int, list[str]]] = []
    for number, row in enumerate(rows, 1):
        cells: Sequence[str] = [cell.strip() for cell in row]
        if any(cells):
            filled.append((number, list(cells)))
        if len(filled) > MOST_ROWS + ROWS_ABOVE_HEADER:
            raise SourceError(TOO_LONG)
    return filled
