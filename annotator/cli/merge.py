"""`opinionate merge`: the automatic part of adjudication, on files."""

import argparse
import sys
from collections.abc import Iterator

from msgspec.structs import replace

from agreement.merging.batch import Batch
from annotator.cli import files
from corpus.errors import Refusal
from corpus.formats import writer
from corpus.formats.findings import Findings
from corpus.parts import collect_seldom
from corpus.values import GOLD, Review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files.add_path_arguments(parser)
    policy = parser.add_mutually_exclusive_group()
    policy.add_argument("--majority", action="store_true", help="also take what more than half of the annotators chose")
    policy.add_argument(
        "--weighted", action="store_true", help="take the likeliest version everywhere, by each annotator's reliability"
    )
    files.add_output_arguments(parser)
    parser.set_defaults(to=None)


def run(arguments: argparse.Namespace) -> None:
    collect_seldom()
    is_table = arguments.output.suffix.lower() in writer.suffixes("table")
    arguments.to = arguments.to or ("table" if is_table else "corpus")
    arguments.who = arguments.who or ("" if arguments.to == "corpus" else GOLD)
    publication, findings = files.publication(arguments), Findings()
    corpus = files.read_paths(arguments, prints=True)
    if advice := files.rater_advice(corpus):
        raise Refusal(f"The files hold texts, but no annotator's work.{advice}")
    batch = Batch(corpus, arguments.majority, arguments.weighted)
    listing = sys.stderr if str(arguments.output) == "-" else sys.stdout

    def merged() -> Iterator[Review]:
        for review, disputes in batch:
            if disputes:
                print("\n".join(disputes), file=listing)
            yield review

    whole = replace(corpus, reviews=merged())
    reviews = writer.selected(whole, arguments.who, arguments.finished_only, findings, arguments.to)
    files.write_output(replace(corpus, reviews=reviews), arguments, publication, findings)
    print(*batch.outcome(), sep="\n", file=sys.stderr)
