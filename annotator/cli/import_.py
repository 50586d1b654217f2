"""`opinionate import`: files into a project, which is created if it is new."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from annotator import installation
from annotator.cli import files, progress
from corpus.errors import Refusal
from corpus.parts import collect_seldom
from corpus.scheme import templates


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="the project's name; it is created if there is none")
    parser.add_argument(
        "--template",
        choices=templates.NAMES,
        metavar="NAME",
        help=f"the scheme of a new project: {', '.join(templates.NAMES)} (default: {templates.DEFAULT})",
    )
    parser.add_argument("--add-matches", action="store_true", help="also add reviews that the project seems to have")
    files.add_path_arguments(parser)
    files.add_ownership_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    collect_seldom()
    ownership = replace(files.ownership(arguments), add_matches=arguments.add_matches)
    read = files.read(arguments)
    installation.prepare()
    from annotator.projects.creation import create_project, find_project
    from annotator.transfer.imports import import_reviews
    from annotator.transfer.models import Receipt
    from corpus.store.staging import discard

    try:
        project, new = find_project(arguments.project), False
    except Refusal:
        project, new = create_project(arguments.project, None, template=arguments.template or templates.DEFAULT), True
    if arguments.template and templates.template_behind(project.scheme) != templates.template(arguments.template):
        raise Refusal(f"“{project.slug}” has another scheme. Change it under Scheme, or leave out --template.")
    receipt = Receipt(project=project, title=_title(arguments.paths))
    try:
        with progress.shown("Importing") as tell:
            done = import_reviews(
                receipt, read.for_import, read.format, ownership, read.findings, lambda n: tell(n, read.count)
            )
    except BaseException:
        if new:
            discard(project)
        raise
    files.tell_columns(read)
    files.tell(done.findings)
    print(f"Read {done.summary}.")
    print(f"{'Created the project' if new else 'Project'} “{project.slug}”. {done.outcome}")


def _title(paths: list[Path]) -> str:
    first = paths[0].resolve().name.encode(errors="replace").decode()  # a file's name need not be valid text
    return f"{first} and {len(paths) - 1:,} more" if paths[1:] else first
