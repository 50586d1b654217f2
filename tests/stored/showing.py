"""Writes into a folder what the installation holds: `python -m tests.stored.showing FOLDER`.

`making` stores this for each release, and the test compares it with what a later release shows of the same data.
"""

import json
import sys
from pathlib import Path

from annotator import cli, installation


def show(folder):
    """The backup comes first, because reading a review stores its tokens and carries it over a change of scheme."""
    from corpus.models import Project

    cli.main(["backup", "-o", str(folder / "backup.zip")])
    replies = {}
    for project in Project.objects.order_by("pk"):
        name = "corpus" if project.slug == "sample" else project.slug
        cli.main(["export", project.slug, "-o", str(folder / f"{name}.jsonl")])
        replies[project.slug] = _beyond_the_corpus_file(project)
    (folder / "beyond.json").write_text(json.dumps(replies, ensure_ascii=False) + "\n", encoding="utf-8")


def _beyond_the_corpus_file(project):
    """What is stored in packed form, as the code reads it."""
    import msgspec

    from agreement import api
    from agreement.models import KeptReport
    from agreement.reports import archive
    from annotator.workflow import reliabilities
    from corpus.store import predictions, reads

    for kept in KeptReport.objects.filter(project=project):
        assert b"Text spans" in api.render(kept.report, "html")
        archive.reviews_behind(kept, api.Selection())  # refused if its scheme were taken for another
    reviews = predictions.joined(project, reads.stream(project.reviews.all(), checks=True))
    works = [work for stored in reviews for work in stored.review.annotations]
    found = {
        "predictions and checks": [work for work in works if work.kind in ("suggestion", "check")],
        "weights": reliabilities.weights(project),
        "reports": KeptReport.objects.filter(project=project).count(),
    }
    return msgspec.json.decode(msgspec.json.encode(found))


if __name__ == "__main__":
    installation.prepare()
    show(Path(sys.argv[1]))
