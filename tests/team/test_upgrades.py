"""Both kinds of database come to today's tables, from nothing and from the first release."""

import json
import zipfile

from tests.team.lab import ROOT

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
