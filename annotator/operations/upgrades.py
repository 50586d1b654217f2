"""Migrates the database all or nothing, and one process at a time."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotator.operations import backups
from annotator.operations.backups import Step
from corpus.models import Project
from corpus.store.sql import query

_LOCK = 0x6F70696E  # any number that is ours among PostgreSQL's advisory locks


def upgrade() -> None:
    if set(applied()) != _written():
        with changing_tables():
            # Another process may have come first.
            if not (done := set(applied())):
                _create_tables()
            elif done != _written():
                _catch_up(done)
    fill_statuses()


def _written() -> set[Step]:
    """All migrations, by the names of their files. Loading them would slow every start."""
    folders = {app.label: Path(app.path, "migrations") for app in apps.get_app_configs()}
    return {(label, file.stem) for label, folder in folders.items() for file in folder.glob("[0-9]*.py")}


def _create_tables() -> None:
    """An empty database has no history to go through. No migration may make rows that a new installation needs."""
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor(atomic=False) as editor:
        for model in apps.get_models():
            editor.create_model(model)
    recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in sorted(_written()))


def _catch_up(done: set[Step]) -> None:
    backups.refuse_newer(MigrationLoader(None), done, "The database")
    back_up_sqlite()
    migrate()


def fill_statuses() -> None:
    """A migration leaves a status empty to have it worked out here, where the tables are those that the code knows."""
    for project in Project.objects.filter(staging=""):
        if ids := list(project.reviews.filter(status="").values_list("pk", flat=True)):
            from corpus.store import writes

            writes.restate(project.scheme, ids)


def back_up_sqlite() -> None:
    if connection.vendor == "sqlite" and applied():
        print(f"Upgrading the database. A backup is in {backups.keep_copy('upgrade')}.", file=sys.stderr)


def applied() -> list[Step]:
    return list(MigrationRecorder(connection).applied_migrations())


def migrate(steps: Collection[Step] | None = None) -> None:
    """Applies `steps`, or all migrations."""
    executor = MigrationExecutor(connection)
    if steps is not None and not set(steps) <= set(executor.loader.graph.nodes):
        # Some of them have since been squashed.
        executor.loader = MigrationLoader(connection, replace_migrations=False)
    graph = executor.loader.graph
    targets = graph.leaf_nodes() if steps is None else [step for step in steps if step in graph.nodes]

    def settle(action: str, *_: object) -> None:
        # PostgreSQL alters no table that has checks pending from an earlier migration.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor.progress_callback = settle
    wanted = {step for target in targets for step in graph.forwards_plan(target)} - set(
        executor.loader.applied_migrations
    )
    executor.migrate(targets, [(graph.nodes[step], False) for step in wanted])


@contextmanager
def changing_tables() -> Iterator[None]:
    """One transaction, which no other process runs at the same time."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            query("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        yield
