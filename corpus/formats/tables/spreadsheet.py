"""Writes a header and rows as CSV or XLSX, in which text stays text: a review that reads `=1+1` is not a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, BinaryIO

from corpus.errors import Refusal
from corpus.formats.findings import Findings

Row = Sequence[object]  # numbers stay numbers, None is an empty cell, and anything else is text

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
_FORMULA = re.compile(r"[\t\r]|\s*+[-+=@]")


def write_table(
    out: BinaryIO, kind: str, header: Sequence[str], rows: Iterable[Row], findings: Findings | None = None
) -> None:
    """`kind` is `csv` or `xlsx`. Rows are written as they come."""
    if kind == "csv":
        out.writelines(csv_chunks(header, rows))
    elif kind == "xlsx":
        with workbook(out) as book:
            Sheet(book, "Table", header, findings or Findings()).extend(rows)
    else:
        raise Refusal(f"A table is written as csv or xlsx, not as “{kind}”.")


def csv_chunks(header: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    """A CSV file in pieces, for a streaming response. Excel needs the byte-order mark to read it as UTF-8."""
    buffer = io.StringIO("\ufeff")
    buffer.seek(1)
    writer = csv.writer(buffer)
    writer.writerow(map(_inert, header))
    for row in rows:
        writer.writerow(map(_inert, row))
        if buffer.tell() > 65_536:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _inert(cell: object) -> object:
    return f"'{cell}" if cell and isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_sheets(out: BinaryIO, sheets: Mapping[str, tuple[Sequence[str], Iterable[Row]]]) -> None:
    """An XLSX workbook with a header and rows under each sheet's name."""
    with workbook(out) as book:
        for name, (header, rows) in sheets.items():
            Sheet(book, name, header, Findings()).extend(rows)


def workbook(out: BinaryIO) -> Any:
    """An XlsxWriter workbook that keeps no rows in memory. Use it in a `with` statement."""
    import xlsxwriter

    return xlsxwriter.Workbook(out, {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True})


class Sheet:
    """A table in a workbook. When one sheet is full, it goes on in another."""

    def __init__(self, book: Any, name: str, header: Sequence[str], findings: Findings) -> None:
        self._book, self._header, self._findings = book, header, findings
        self._name = re.sub(r"[][:*?/\\']", " ", name)[:27].strip() or "Table"
        self._begin()

    def _begin(self) -> None:
        taken = {sheet.name.lower() for sheet in self._book.worksheets()}
        names = (f"{self._name} {number}" if number > 1 else self._name for number in count(1))
        self._sheet, self._rows = self._book.add_worksheet(next(n for n in names if n.lower() not in taken)), 1
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, len(self._header) - 1, 18)
        self._sheet.set_column(0, 0, 30)
        bold = self._book.add_format({"bold": True})
        for column, name in enumerate(self._header):
            self._sheet.write_string(0, column, self._text(name), bold)

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self._rows == MAX_SHEET_ROWS:
                self._begin()
            for column, cell in enumerate(row):
                if isinstance(cell, int | float) and not isinstance(cell, bool):
                    self._sheet.write_number(self._rows, column, cell)
                elif cell is not None and cell != "":
                    self._sheet.write_string(self._rows, column, self._text(str(cell)))
            self._rows += 1

    def _text(self, text: str) -> str:
        if len(text) > MAX_CELL_LENGTH:
            self._findings.add("lost", f"ends of texts beyond the {MAX_CELL_LENGTH:,} characters of a cell")
        # XlsxWriter takes a string between these tags for markup of its own.
        return f" {text}" if text.startswith("<r>") else text
