"""`opinionate agree`: an agreement report on files, with no database, or on a project."""

import argparse
import os
import sys
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from agreement.presentation.downloads import FORMATS, kind_of, render
from agreement.presentation.summary import cautions
from agreement.reports.settings import Population, Settings
from annotator.cli import files, progress
from corpus.errors import Refusal
from corpus.formats import owners
from corpus.formats.destinations import output
from corpus.formats.tables import spreadsheet
from corpus.parts import collect_seldom


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files.add_path_arguments(parser, required=False)
    parser.add_argument("--project", metavar="P", help="a project of this installation, in place of files")
    parser.add_argument("--model", metavar="NAME", default="", help="the files' set beside gold is this model's")
    parser.add_argument(
        "--population",
        choices=get_args(Population),
        default="agreed",
        help="the spans that count: those in sentences with the same evaluative label (default), or all",
    )
    parser.add_argument(
        "--to", choices=FORMATS, metavar="F", help=f"{', '.join(FORMATS)} (default: by the name after -o, or text)"
    )
    parser.add_argument("-o", "--output", metavar="PATH", type=Path, help="default: standard output")
    group = parser.add_argument_group("filters", "Repeat a filter to let several values through.")
    group.add_argument("--topic", action="append", default=[], help="only reviews on this topic")
    group.add_argument("--round", action="append", default=[], help="only reviews of this round")
    group.add_argument("--meta", action="append", default=[], metavar="KEY=VALUE", help="only reviews with this value")
    group.add_argument("--annotator", action="append", default=[], metavar="NAME", help="only this annotator")
    group.add_argument("--training", action="store_true", help="also count training reviews")
    group.add_argument("--excluded", action="store_true", help="also count excluded reviews")


def run(arguments: argparse.Namespace) -> None:
    collect_seldom()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on a busy machine, its threads wait for each other
    from agreement import api
    from agreement.reports.census import Incomparable

    if bool(arguments.paths) == bool(arguments.project):
        raise Refusal("Name either files or a --project.")
    if arguments.model and arguments.project:
        raise Refusal("--model is for files. A project knows its models by name.")
    settings, kind = _settings(arguments), arguments.to or kind_of(arguments.output)
    if kind == "xlsx" and not arguments.output and sys.stdout.isatty():
        raise Refusal("A workbook cannot be shown in the terminal; name a file with -o.")
    if arguments.output and arguments.output.resolve() in [path.resolve() for path in arguments.paths]:
        raise Refusal(f"{arguments.output} is being read, so the report cannot be written over it.")
    with output(arguments.output) as out:
        if arguments.project:
            from annotator import installation

            installation.prepare()
            from agreement.reports import store
            from annotator.projects.creation import find_project
            from corpus.store import reads

            project = find_project(arguments.project)
            corpus, name = reads.corpus(project), project.name
            with progress.shown("Comparing the annotators"):
                report = store.report(project, settings)[0]
        else:
            corpus = files.read_paths(arguments, prints=kind == "items" and not arguments.output)
            advice = files.rater_advice(corpus)
            name = ", ".join(path.resolve().name for path in arguments.paths[:3])
            if arguments.model:
                reviews = owners.as_model(corpus.reviews, arguments.model)
                corpus = replace(corpus, reviews=list(reviews) if kind == "items" else reviews)  # that reads them twice
            try:
                report = api.comparison(corpus, settings)
            except Incomparable as lack:
                raise Refusal(f"{lack}{advice}") from None
        if kind == "items":
            spreadsheet.write_table(out, "csv", *api.item_table(corpus, settings, report.annotators))
        else:
            out.write(render(report, kind, f"Agreement: {name}"))
    if kind != "text" or arguments.output:
        for caution in cautions(report):
            print(caution, file=sys.stderr)


def _settings(arguments: argparse.Namespace) -> Settings:
    meta: dict[str, tuple[str, ...]] = {}
    for pair in arguments.meta:
        key, equals, value = pair.partition("=")
        if not equals:
            raise Refusal(f"--meta takes KEY=VALUE, not “{pair}”.")
        meta[key] = (*meta.get(key, ()), value)
    topics, rounds, annotators = tuple(arguments.topic), tuple(arguments.round), tuple(arguments.annotator)
    return Settings(arguments.population, topics, rounds, meta, annotators, arguments.training, arguments.excluded)
