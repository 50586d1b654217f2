"""`opinionate export`: a project in any format."""

import argparse
from typing import BinaryIO

from annotator import installation
from annotator.cli import files, progress
from corpus.formats.findings import Findings
from corpus.parts import collect_seldom


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="the project's name")
    files.add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    collect_seldom()
    installation.prepare()
    from annotator.projects.creation import find_project
    from annotator.transfer import exports

    publication = files.publication(arguments)
    selection = exports.Selection(arguments.to, arguments.who, arguments.finished_only, publication=publication)
    export = exports.Export(find_project(arguments.project), None, selection)

    def write(out: BinaryIO, suffix: str) -> Findings:
        with progress.shown("Reviews", files.goes_to_stream(arguments)) as tell:
            return export.write(out, suffix, tell)

    files.deliver(arguments, write, export.findings, export.summary)
