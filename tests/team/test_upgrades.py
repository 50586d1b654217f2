"""Both kinds of database come to today's tables, from nothing and from the first release."""

import json
import sys
import zipfile

from tests.team.lab import ROOT, Lab

# The order of columns, and the names that Django makes up, may differ.
TABLES = """
import json, sys
from annotator import installation
installation.connect()
from django.apps import apps
from django.db import connection
from annotator.operations import upgrades
getattr(upgrades, sys.argv[1])()
chosen = {each.name for model in apps.get_models() for each in [*model._meta.indexes, *model._meta.constraints]}
look, cursor = connection.introspection, connection.cursor()
facts = [["applied", *step] for step in upgrades.applied()]
# Django's migration gives this table of its own, which we leave empty, a wider id than its model has.
for table in set(look.table_names()) - {"auth_group_permissions"}:
    facts += [[table, *column] for column in look.get_table_description(cursor, table)]
    for name, rule in look.get_constraints(cursor, table).items():
        facts.append([table, name in chosen and name, sorted(rule.items())])
print(*sorted(map(json.dumps, facts)), sep="\\n")
"""
KILLED_HALF_WAY = """
import os
from annotator import installation
installation.connect()
from django.db import connection
def die(execute, sql, *rest):
    return os._exit(9) if "INSERT INTO" in sql and "django_migrations" in sql else execute(sql, *rest)
with connection.execute_wrapper(die):
    installation.prepare()
"""

# What the stored backup has none of. Its project and first review have the id 1.
OLD_ROWS = {
    "adjudication_policy": {"project_id": 1, "majority": True},
    "adjudication_standing": {
        "review_id": 1, "project_id": 1, "revision": 1, "state": "ready", "open": 2, "disputes": 3,
    },
    "suggestions_suggester": {
        "project_id": 1, "mode": "all", "trained": "2027-01-02T10:00:00Z", "scheme_json": "", "finished": 5,
        "reviews": 4, "scores": None, "learnt": "", "encoder": True, "encoder_problem": "",
    },
}  # fmt: skip


def test_a_new_database_is_as_if_migrated_even_after_a_kill(lab, postgresql, tmp_path):
    migrated = Lab(tmp_path / "migrated", lab.env["DATABASE_URL"] and postgresql.new_database())
    expected = migrated.run("-c", TABLES, "migrate", command=[sys.executable]).stdout.splitlines()
    assert lab.run("-c", KILLED_HALF_WAY, command=[sys.executable], check=False).returncode == 9
    assert lab.run("-c", TABLES, "upgrade", command=[sys.executable]).stdout.splitlines() == expected
    assert len(expected) > 400


def test_choices_and_counts_of_the_first_release_are_carried_over(lab, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/0.1.0/backup.zip") as stored:
        members = {name: stored.read(name) for name in stored.namelist()}
    manifest = json.loads(members["manifest.json"])
    for table, row in OLD_ROWS.items():
        manifest["tables"][table] = {"columns": list(row), "rows": 1}
        members[f"{table}.jsonl"] = json.dumps(list(row.values()))
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as backup:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            backup.writestr(name, content)

    lab.run("restore", tmp_path / "old.zip")
    assert lab.sql("SELECT majority FROM corpus_project") == [(True,)]
    assert lab.sql("SELECT review_id, open, disputes FROM workflow_disputecount") == [(1, 2, 3)]
    assert lab.sql("SELECT mode, engine FROM suggestions_suggester") == [("all", "encoder")]
    assert lab.sql("SELECT engine, finished, reviews FROM suggestions_training") == [("builtin", 5, 4)]
    assert lab.sql("SELECT method FROM agreement_snapshot") == [("2.0",)]
    assert lab.sql("SELECT count(*) FROM corpus_review WHERE status <> ''") == [(18,)]
