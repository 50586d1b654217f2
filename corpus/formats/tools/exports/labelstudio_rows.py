"""Label Studio's JSON-MIN and CSV. A row has a task's fields beside one annotation's controls, and no relations."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from corpus.errors import Refusal
from corpus.formats import json_records
from corpus.formats.findings import Findings
from corpus.formats.options import Options
from corpus.formats.sources import File
from corpus.formats.tables import columns
from corpus.formats.tools.exports.tasks import Record, text_key

MAX_CHOICES, MAX_CHOICE_LENGTH = 30, 100  # a column with more or longer values is a field of the task
_OWN = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "history")
_VALUES = {"start", "labels", "choices", "taxonomy", "rating", "number", "datetime"}
_USUAL = ("sentiment", "choice", "choices", "label", "labels")  # the names in Label Studio's templates


def as_tasks(
    file: File, rows: list[tuple[str, Record]], options: Options, findings: Findings
) -> list[tuple[str, Record]]:
    """A task for each row, as the full JSON has them."""
    is_json = json_records.is_json(file)
    cells = [row if is_json else {name: _parsed(cell) for name, cell in row.items()} for _, row in rows]
    controls = _controls(file.name, cells, is_json, options, findings)
    typed = {name for name in controls if _is_typed([row[name] for row in cells if name in row])}
    of_spans = [name for name in controls if any(_holds_spans(row.get(name)) for row in cells)]
    tasks = []
    for (place, given), row in zip(rows, cells, strict=True):
        for name in of_spans:
            if isinstance(row.get(name), str) and row[name].strip():
                findings.add("error", f"the column “{name}” holds spans, and here they are not valid JSON", place)
        results = [each for name in controls if name in row for each in _results(name, row[name], name in typed)]
        stamps = {name: row.get(name) for name in ("created_at", "updated_at")}
        annotation = {"completed_by": row.get("annotator"), "result": results, **stamps}
        # A task that nobody has annotated has a row too.
        annotations = [annotation] if results or row.get("annotation_id") else []
        data = {name: cell for name, cell in given.items() if name not in controls and name not in _OWN}
        tasks.append((place, {"id": row.get("id"), "data": data, "annotations": annotations}))
    return tasks


def _parsed(cell: Any) -> Any:
    if isinstance(cell, str) and cell.lstrip().startswith(('[{"', '{"', '["')):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _items(cell: Any) -> list[Any]:
    return [item for item in (cell if isinstance(cell, list) else [cell]) if item not in (None, "")]


def _is_value(item: Any) -> bool:
    return isinstance(item, dict) and bool(item.keys() & _VALUES) and item.keys() <= _VALUES | {"end", "text", "score"}


def _holds_spans(cell: Any) -> bool:
    return any(isinstance(item, dict) and item.keys() >= {"start", "labels"} for item in _items(cell))


def _is_typed(cells: list[Any]) -> bool:
    """A single choice and a typed text are both written as a bare string."""
    words = {item for cell in cells for item in _items(cell) if isinstance(item, str)}
    return len(words) > MAX_CHOICES or any(len(each) > MAX_CHOICE_LENGTH for each in words)


def _results(name: str, cell: Any, typed: bool) -> list[Record]:
    values = [
        item if isinstance(item, dict) else {"text" if typed else "choices": [str(item).strip()]}
        for item in _items(cell)
    ]
    return [{"from_name": name, "type": name, "value": value} for value in values]


def _controls(file: str, rows: list[Record], in_order: bool, options: Options, findings: Findings) -> list[str]:
    """The columns that annotators filled in."""
    names = [name for name in dict.fromkeys(name for row in rows for name in row) if name not in _OWN]
    sure = {name for row in rows for name in names if any(map(_is_value, _items(row.get(name))))}
    if options.label_column:
        sure.update(columns.named(name.strip(), names) for name in options.label_column.split(","))
        return [name for name in names if name in sure]
    # JSON-MIN has the controls after the id, unless a task's own `id` has taken that place among its fields.
    after = {name for row in rows if "id" in row for name in list(row)[list(row).index("id") :]}
    free = [name for name in names if name not in sure]
    text = text_key(free, rows, options)
    if in_order and text not in after:
        return [name for name in names if name in after | sure]
    sure |= _varying(rows, free) | set(_USUAL).intersection(free)
    doubtful = [name for name in free if name not in (*sure, text) and _may_be_chosen(name, rows)]
    if not sure and len(doubtful) > 1:
        listed = ", ".join(doubtful)
        raise Refusal(f"it does not say which columns were annotated. Name them as the label column, from: {listed}")
    if sure and doubtful:
        what = f"{', '.join(doubtful)}: read as metadata. If annotators chose them, name them as the label column"
        findings.add("note", what, file)
    return [name for name in names if name in (sure or doubtful)]


def _varying(rows: list[Record], names: list[str]) -> set[str]:
    """The columns in which two annotations of one task differ."""
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in rows:
        for name in names if row.get("id") else ():
            seen[name, str(row["id"])].add(str(row.get(name)))
    return {name for (name, _), cells in seen.items() if len(cells) > 1}


def _may_be_chosen(name: str, rows: list[Record]) -> bool:
    cells = [row[name] for row in rows if row.get(name)]
    unannotated = any(row.get(name) and not row.get("annotation_id") for row in rows)
    return bool(cells) and not unannotated and not _is_typed(cells) and all(isinstance(each, str) for each in cells)
