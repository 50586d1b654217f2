"""Tables of reviews, and plain text, which is read as a table of file names and texts."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats import joins, json_records
from corpus.formats.encodings import decode, start
from corpus.formats.findings import Findings
from corpus.formats.options import Columns, ContentIds, Options, Parsed
from corpus.formats.sources import PACKED, File, in_turn
from corpus.formats.tables import columns, delimited, grids, raters, ratings, texts, workbooks
from corpus.scheme.definition import default_scheme
from corpus.values import Review

_ANNOTATIONS = ("annotations", "spans", "entities", "label", "labels", "relations")  # as other tools name them
_BREAKS = {"paragraph": r"(?:\r\n|\r(?!\n)|\n)\s*[\r\n]", "line": r"\r\n|\r|\n"}
_EXPORTED = ["review", "topic", "annotator", "finished"]  # the first columns of every table that is written
_LABELLED = re.compile(r"__label__(\S+) +(.*)")  # a line for fastText
TEXT_SUFFIXES = (".txt", ".text")
_NOT_TEXT = (".xml", ".html", ".rtf", ".conll", ".conllu", *PACKED)


def sniff(file: File, options: Options) -> bool:
    if workbooks.is_workbook(file) or json_records.is_json(file) or file.suffix in grids.SUFFIXES:
        return True
    if file.suffix in TEXT_SUFFIXES:
        return "\t" in start(file) and _is_plain(file) and delimited.tabbed_share(_text(file, options)) == 1
    if file.name not in file.source.named or not _is_plain(file):
        return False
    text = _text(file, options)
    return _has_header(text) or delimited.tabbed_share(text) == 1


def sniff_ratings(file: File, options: Options) -> bool:
    return (options.names_ratings or options.format == "ratings") and sniff(file, options)


def sniff_text(file: File, options: Options) -> bool:
    called_so = file.suffix in TEXT_SUFFIXES and file.stem.lower() not in ("readme", "license")
    return (called_so or file.name in file.source.named) and _is_plain(file)


def _is_plain(file: File) -> bool:
    head = start(file)
    binary = re.search(r"[\x01-\x08\x0e-\x19]", head) and not file.head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return not (binary or head.startswith(("%PDF", "# global.columns")) or file.suffix in _NOT_TEXT)


def _text(file: File, options: Options) -> str:
    try:
        return decode(file, options.encoding, Findings())
    except Refusal:
        return start(file).rpartition("\n")[0]  # its reader says what is wrong


def _has_header(text: str) -> bool:
    between = delimited.separator(text)
    lines = text[:20_000].splitlines()[: columns.HEADER_ROWS]
    return between is not None and any(between in line and columns.is_header(line.split(between)) for line in lines)


def _is_nearly_a_table(text: str) -> bool:
    first = re.split(r"[\r\n]", text[:2000].lstrip())[0]
    bare = re.sub(r"(?m)^(?:#|```).*", "", text[:20_000])  # without comments
    lines = [line.strip() for line in bare.splitlines() if line.strip()]
    # Prose has a space after its commas, and a label has none before it.
    labelled = sum(bool(re.search(r"[,;|][\w.+-]{1,20}$", line[-21:])) for line in lines)
    if labelled > max(1, 0.7 * len(lines)):
        return True
    return (not re.search(r"[,;|] ", first) and _has_header(first)) or delimited.tabbed_share(bare) > 0.7


def parse(files: list[File], options: Options, findings: Findings) -> Parsed:
    tables = grids.tables(files, options, findings)
    if not options.format and tables and all(raters.are_clear(each) and not _is_export(each) for each in tables):
        return ratings.of_tables(tables, options, findings)
    return _parsed(tables, options, findings)


def parse_text(files: list[File], options: Options, findings: Findings) -> Parsed:
    top = posixpath.commonpath([file.folder for file in files])
    found: list[grids.Row] = []
    for file in in_turn(files):
        folder = file.folder.removeprefix(top).strip("/")
        cells = {"folder": folder} if folder else {}
        with findings.at(file.name):
            text = decode(file, options.encoding, findings)
            is_guessed = not options.format and options.split == "file" and file.name in file.source.named
            if is_guessed and _is_nearly_a_table(text):
                raise Refusal("it could be a table or one review; name its format (--format table, or --format text)")
            if text.startswith("__label__"):
                found += _labelled_lines(file.name, text)
            elif options.split == "file":
                found.append((file.name, {"id": posixpath.join(folder, file.stem), "text": text, **cells}))
            else:
                parts = enumerate(filter(None, map(str.strip, re.split(_BREAKS[options.split], text))), 1)
                found += [(f"{file.name}, review {number}", {"text": part, **cells}) for number, part in parts]
    names = list(dict.fromkeys(["text", *(name for _, cells in found for name in cells)]))
    return _parsed([grids.Table(top or files[0].name, names, found)], replace(options, text_column="text"), findings)


def _labelled_lines(name: str, text: str) -> Iterator[grids.Row]:
    for number, line in enumerate(re.split(_BREAKS["line"], text), 1):
        if labelled := _LABELLED.fullmatch(line):
            yield f"{name}, line {number}", {"text": labelled[2], "label": labelled[1]}
        elif line.strip():
            yield f"{name}, line {number}", {"text": line}


def _parsed(tables: list[grids.Table], options: Options, findings: Findings) -> Parsed:
    drafts: list[tuple[str, Review]] = []
    shown, ids = None, ContentIds()
    for table in tables:
        chosen = table.columns()
        with findings.at(table.file):
            # If the rest is refused, the preview still shows the choices made so far.
            chosen = replace(table.columns(options), likely_raters=raters.alike(table))
            chosen = _choose(table, chosen, options, findings)
            drafts += _reviews(table, chosen, ids, findings)
        shown = shown or chosen
    if options.id_column is None and len(tables) > 1 and _clash((review.id, review.text) for _, review in drafts):
        # Each file numbers its own rows.
        drafts = [(place, replace(r, id=f"{_stem(place)}/{r.id}")) for place, r in drafts]
    kept, repeats = _with_repeats(drafts, options, findings)
    keys = [review.id for _, review in kept]
    return Parsed(default_scheme(), len(set(keys)), lambda: joins.by_id(kept, keys, findings), shown, repeats=repeats)


def _with_repeats(
    drafts: list[tuple[str, Review]], options: Options, findings: Findings
) -> tuple[list[tuple[str, Review]], int]:
    """The rows to keep, and how many repeat an earlier one under another id."""
    kept, repeats, seen, ids = [], 0, set(), set()
    for place, review in drafts:
        content = review.topic, review.text.strip()
        if content in seen and review.id not in ids:
            repeats += 1
            if options.repeats == "drop":
                findings.add("skipped", "repeats of an earlier row's text", place)
                continue
            findings.add("note", "repeats of an earlier row's text, which are kept unless you drop repeats", place)
        seen.add(content)
        ids.add(review.id)
        kept.append((place, review))
    return kept, repeats


def _is_export(table: grids.Table) -> bool:
    return table.names[: len(_EXPORTED)] == _EXPORTED


def _choose(table: grids.Table, chosen: Columns, options: Options, findings: Findings) -> Columns:
    if not table.rows:
        if findings.errors:
            return chosen
        raise Refusal("it has no rows of reviews")
    if _is_export(table) and not options.text_columns:
        raise Refusal("it is a table that Opinionate exported, which is a one-way format; import the corpus file")
    free = [name for name in table.names if name not in chosen.used]
    text = chosen.texts or texts.guess(free, table.sample())
    if not text:
        alike = ",".join(chosen.likely_raters)
        advice = f". If it is a table of ratings, add --rater-columns {alike}" if alike else ""
        raise Refusal(f"no column seems to hold the reviews; name the text column, one of: {', '.join(free)}{advice}")
    free = [name for name in free if name not in text]
    key = (columns.id_column(free) or _row_numbers(table, free)) if options.id_column is None else chosen.id
    if key and options.id_column is None and table.clashes(key, text):
        findings.add("note", f"“{key}” has the same value for different texts, so it is not the id", table.file)
        key = ""
    for name in set(_ANNOTATIONS).intersection(free):
        if any(isinstance(cells.get(name), list) for _, cells in table.rows):
            findings.add("note", f"“{name}” is in no form that is read as annotations, so it is metadata", table.file)
    topic = columns.topic_column(free) if options.topic_column is None else chosen.topic
    return replace(chosen.with_texts(text), id=key, topic=topic)


def _row_numbers(table: grids.Table, free: list[str]) -> str:
    """The first column, if it is the one with no name in which pandas and R number the rows."""
    first, *others = table.names
    is_nameless = first in free and columns.is_numbered(first) and not all(map(columns.is_numbered, others))
    return first if is_nameless and all(str(cells.get(first)).isdigit() for cells in table.sample()) else ""


def _reviews(table: grids.Table, chosen: Columns, ids: ContentIds, findings: Findings) -> Iterator[tuple[str, Review]]:
    used = chosen.used
    for place, cells in table.rows:
        try:
            text = texts.of(cells, chosen.texts)
        except Refusal as refusal:
            findings.add("error", str(refusal), place)
            continue
        if not text.strip():
            findings.add("skipped", "rows with no text", place)
            continue
        meta = {k: v.strip() if isinstance(v, str) else v for k, v in cells.items() if k not in used}
        key = str(cells.get(chosen.id, "")).strip()
        if not key:
            others = sorted(str(cell).strip() for name, cell in cells.items() if name not in chosen.texts)
            key = ids.next(_single_spaced(text), *others)
        yield place, Review(id=key, topic=str(cells.get(chosen.topic, "")).strip(), text=text, meta=meta)


def _single_spaced(text: str) -> str:
    # No other white space than the blank is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _clash(pairs: Iterator[tuple[str, str]]) -> bool:
    texts: dict[str, str] = {}
    return any(texts.setdefault(key.strip(), text) != text for key, text in pairs)


def _stem(place: str) -> str:
    return posixpath.splitext(posixpath.basename(place.rpartition(", ")[0]))[0]
