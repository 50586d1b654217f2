"""What every release has stored must open whole in this one."""

import gzip
import json
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest

from annotator import cli
from tests.team.lab import Lab

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/corpus.jsonl"))
CORPUS_FILES = sorted(Path(__file__).parent.glob("*/*.jsonl"))
# The tables and columns of each release that a later migration moves, works out anew or drops.
MIGRATED = {
    "0.1.0": {
        *("adjudication_claim", "adjudication_policy", "adjudication_standing", "agreement_storedcounts"),
        *("agreement_column.snapshot_id", "agreement_snapshot.variant", "corpus_review.revision"),
    }
}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def assert_holds(new, old, place="file"):
    """A later release may add keys or leave out the default kind, but must lose nothing."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(({"kind": "annotator"} | new)[key], value, f"{place}.{key}")
    elif isinstance(old, list):
        for position, (mine, value) in enumerate(zip(new, old, strict=True)):
            assert_holds(mine, value, f"{place}[{position}]")
    else:
        assert new == old, place


def reviews(file):
    return [record for record in map(json.loads, file.read_bytes().splitlines()) if "text" in record]


def columns(backup):
    """The values of each `table.column` that has any."""
    found = defaultdict(list)
    with zipfile.ZipFile(backup) as archive:
        for table, about in json.loads(archive.read("manifest.json"))["tables"].items():
            for row in map(json.loads, archive.read(f"{table}.jsonl").splitlines()):
                for column, value in zip(about["columns"], row, strict=True):
                    found[f"{table}.{column}"].append(value)
    return found


def test_there_is_a_stored_release():
    assert RELEASES and all(len(reviews(each / "corpus.jsonl")) >= 15 for each in RELEASES)


@pytest.mark.parametrize("file", CORPUS_FILES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_the_corpus_file_opens_whole(file, tmp_path):
    cli.main(["convert", str(file), "-o", str(tmp_path / "converted.jsonl")])
    assert_holds(reviews(tmp_path / "converted.jsonl"), reviews(file))


@each_release
@pytest.mark.parametrize("source", ["database", "backup"])
def test_the_installation_opens_whole(release, tmp_path, source):
    lab = Lab(tmp_path)
    if source == "database":
        lab.home.mkdir()
        (lab.home / "opinionate.sqlite3").write_bytes(gzip.decompress((release / "opinionate.sqlite3.gz").read_bytes()))
    else:
        lab.run("restore", release / "backup.zip")
    lab.run("-m", "tests.stored.showing", tmp_path, command=[sys.executable])

    for file in release.glob("*.jsonl"):
        assert_holds(reviews(tmp_path / file.name), reviews(file), file.name)
    beyond = json.loads((tmp_path / "beyond.json").read_bytes())
    assert beyond["sample"]["reports"] == 1
    if release.name != "0.1.0":  # which stored nothing else of that kind
        assert_holds(beyond, json.loads((release / "beyond.json").read_bytes()), "beyond")
    now, migrated = columns(tmp_path / "backup.zip"), MIGRATED.get(release.name, set())
    for name, values in columns(release / "backup.zip").items():
        if not {name, name.partition(".")[0]} & migrated:
            assert now[name] == values, name
