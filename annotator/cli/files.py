"""Reading the PATH arguments and writing the output of commands that work on files."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, get_args

import msgspec
from msgspec.structs import replace

from agreement import card
from annotator.cli import progress
from corpus.errors import Refusal
from corpus.formats import owners, reader, writer
from corpus.formats.dataset.publication import Publication
from corpus.formats.destinations import destination
from corpus.formats.findings import Finding, Findings
from corpus.formats.options import Options, Repeats, Split, listed
from corpus.formats.registry import DATASET, FORMATS, READERS, WRITERS
from corpus.formats.summary import Summary, checked
from corpus.values import Corpus, Review


def add_path_arguments(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "paths", metavar="PATH", type=Path, nargs="+" if required else "*", help="files, folders or zips to read"
    )
    group = parser.add_argument_group("reading", "Whatever is not given is recognised from the files.")
    group.add_argument("--format", choices=READERS, metavar="F", help=f"the files' format: {', '.join(READERS)}")
    group.add_argument("--encoding", metavar="NAME", help="for text that is not UTF-8, UTF-16 or Windows-1252")
    group.add_argument(
        "--text-column",
        metavar="NAME",
        action="append",
        help="a table's column with the review; repeat it to join several",
    )
    group.add_argument("--id-column", metavar="NAME", help="the column that holds its id; '' for none")
    group.add_argument("--topic-column", metavar="NAME", help="the column that holds its topic; '' for none")
    group.add_argument("--annotator-column", metavar="NAME", help="in a table with a row for each rating, who gave it")
    group.add_argument("--label-column", metavar="NAME", help="in such a table, the rating")
    group.add_argument(
        "--rater-columns", metavar="A,B,C", type=listed, help="in a table with a column for each rater, those columns"
    )
    group.add_argument("--repeats", choices=get_args(Repeats), help="rows with an earlier row's text (default: keep)")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook (default: the one with most text)")
    group.add_argument("--split", choices=get_args(Split), help="what makes one review in plain text (default: file)")
    group.add_argument("--language", metavar="CODE", help="of reviews that name none, such as de (default: detected)")


def add_ownership_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("whose work it is")
    group.add_argument(
        "--annotator", metavar="NAME", default="", help="who made the annotations, if the files hold one person's"
    )
    group.add_argument("--model", metavar="NAME", default="", help="the files' one set is this model's predictions")
    group.add_argument(
        "--rename", metavar="OLD=NEW", action="append", default=[], help="NEW may be gold, or empty to leave OLD out"
    )
    group.add_argument("--finished", choices=owners.FINISHED, help="the stages that are finished (default: as found)")
    group.add_argument("--topic", default="", help="the topic of reviews that have none")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    formats = ", ".join(WRITERS)
    parser.add_argument("--to", choices=WRITERS, default="corpus", metavar="F", help=f"one of {formats}")
    parser.add_argument("--who", metavar="NAME", default="", help="write only this annotator's work, or gold")
    parser.add_argument("--finished-only", action="store_true", help="leave out work that is not finished")
    parser.add_argument("-o", "--output", metavar="PATH", type=Path, required=True, help="- for standard output")
    group = parser.add_argument_group("with --to dataset")
    group.add_argument("--split-by", metavar="KEY", help="topic, or a metadata column to keep together or to follow")
    group.add_argument("--shares", metavar="A/B/C", help="percent in train, validation and test (default: 80/10/10)")
    group.add_argument("--seed", metavar="N", type=int, help="draws the splits (default: 0)")
    group.add_argument("--title", metavar="TEXT", help="for the card")
    group.add_argument("--description", metavar="TEXT", help="for the card")
    group.add_argument("--licence", "--license", metavar="TEXT", help="for the card, such as 'CC BY 4.0'")
    group.add_argument("--citation", metavar="TEXT", help="for the card, as text or BibTeX")


def publication(arguments: argparse.Namespace) -> Publication:
    given = {name: value for name in Publication.__struct_fields__ if (value := getattr(arguments, name)) is not None}
    if given and arguments.to != DATASET:
        raise Refusal(f"--{min(given).replace('_', '-')} is for --to dataset.")
    return Publication(**given)


def reading_options(arguments: argparse.Namespace) -> Options:
    given = {name: getattr(arguments, name, None) for name in Options.__struct_fields__}
    return msgspec.convert({name: value for name, value in given.items() if value is not None}, Options)


def ownership(arguments: argparse.Namespace) -> owners.Ownership:
    sets = {}
    for pair in arguments.rename:
        old, equals, new = pair.partition("=")
        if not equals:
            raise Refusal(f"--rename takes OLD=NEW, not “{pair}”.")
        sets[old] = owners.Owner(new)
    finished = owners.FINISHED.get(arguments.finished)
    return owners.Ownership(arguments.annotator, finished, sets, arguments.topic, arguments.model)


def read(arguments: argparse.Namespace) -> reader.Reading:
    with progress.shown("Reading the files") as tell:
        return reader.read(arguments.paths, reading_options(arguments), neighbours=True, progress=tell)


def read_paths(arguments: argparse.Namespace, prints: bool = False) -> Corpus:
    """The reviews stream from the files. What was skipped or repaired is told once they have all been read.

    `prints` says that the command writes to standard output as they pass.
    """
    found = read(arguments)
    return replace(found.corpus, reviews=_Telling(found, prints or goes_to_stream(arguments)))


def rater_advice(corpus: Corpus) -> str:
    """For a corpus from `read_paths` that is a table of bare reviews: how to read its columns as their work."""
    found = corpus.reviews.found if isinstance(corpus.reviews, _Telling) else None
    if found is None or found.format != "table" or not (columns := found.columns) or not columns.texts:
        return ""
    wide = f"--rater-columns {','.join(columns.likely_raters) or 'A,B'}"
    return f" For a table of ratings, add {wide}, or --id-column, --annotator-column and --label-column."


def goes_to_stream(arguments: argparse.Namespace) -> bool:
    path: Path | None = getattr(arguments, "output", None)
    return path is not None and (str(path) == "-" or path.is_char_device() or path.is_fifo())


class _Telling:
    def __init__(self, found: reader.Reading, prints: bool) -> None:
        self.found, self._prints, self._told = found, prints, False

    def __iter__(self) -> Iterator[Review]:
        yield from progress.through(self.found, self.found.count, self._prints)
        if not self._told:
            self._told = True
            tell_columns(self.found)
            tell(self.found.findings)


def tell_columns(found: reader.Reading) -> None:
    if (columns := found.columns) and found.format != "text":
        used: dict[str, Sequence[str]] = {"text": columns.texts, "id": [columns.id], "topic": [columns.topic]}
        used |= {"annotator": [columns.annotator], "label": [columns.label], "ratings": columns.raters}
        told = [f"{role} from “{'” and “'.join(names)}”" for role, names in used.items() if any(names)]
        print("Columns:", ", ".join(told), file=sys.stderr)


def tell(findings: Iterable[Finding]) -> None:
    for finding in findings:
        print(finding, file=sys.stderr)


def write_output(
    corpus: Corpus, arguments: argparse.Namespace, publication: Publication, findings: Findings, check: bool = False
) -> None:
    """Writes as `add_output_arguments` asks, then tells the findings, the losses and, with `check`, the problems."""
    summary = Summary()
    reviews = checked(corpus.scheme, corpus.reviews, findings) if check else corpus.reviews
    chosen = replace(corpus, reviews=reviews)

    def write(out: BinaryIO, suffix: str) -> Findings:
        return writer.write(chosen, out, arguments.to, suffix, publication, arguments.who, card.paragraphs, summary)

    deliver(arguments, write, findings, summary)


def deliver(
    arguments: argparse.Namespace, write: Callable[[BinaryIO, str], Findings], findings: Findings, summary: Summary
) -> None:
    """`write` is given the output and its suffix. It fills in the other two, and returns the losses."""
    path, notes = arguments.output, Findings()
    with destination(path, FORMATS[arguments.to].suffixes, notes) as out:
        losses = write(out, path.suffix.lower())
    tell([*findings, *losses, *notes])
    print(f"Wrote {summary}.", file=sys.stderr)
