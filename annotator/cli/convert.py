"""`opinionate convert`: from any format to any other, with no database."""

import argparse

from msgspec.structs import replace

from annotator.cli import files
from corpus.formats import owners, writer
from corpus.formats.findings import Findings
from corpus.parts import collect_seldom
from corpus.values import Corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files.add_path_arguments(parser)
    files.add_ownership_arguments(parser)
    files.add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    collect_seldom()
    publication = files.publication(arguments)
    corpus, findings = files.read_paths(arguments), Findings()
    reviews = owners.assigned(corpus.reviews, files.ownership(arguments))
    owned = Corpus(corpus.scheme, reviews)
    reviews = writer.selected(owned, arguments.who, arguments.finished_only, findings, arguments.to)
    files.write_output(replace(corpus, reviews=reviews), arguments, publication, findings, check=True)
