"""The long jobs of a study, in the order in which a lead would start them on a file of annotated reviews."""

import io
from itertools import chain, count

from msgspec.structs import replace

from benchmarks import corpora
from corpus.formats import corpus_file
from corpus.scheme.definition import default_scheme
from corpus.values import Corpus

RULE = {"dispute": "boundary", "take": "shorter"}
SEARCH = "search/?q=room&level=span"


def study_file(annotated, plain=0, prefix=""):
    """A corpus file of doubly annotated reviews, a tenth of them with gold, and of some that nobody has worked on."""
    rest = (replace(review, id=f"plain-{review.id}") for review in corpora.plain(plain))
    reviews = chain(map(corpora.partly_adjudicated, corpora.paired(annotated, seed=7)), rest)
    reviews = (replace(review, id=prefix + review.id) for review in reviews)
    out = io.BytesIO()
    corpus_file.write(Corpus(default_scheme(), reviews), out)
    return out.getvalue()


def starters(api, file):
    """For each job, a function that sends the request which starts it."""
    releases = count(1)
    return {
        "import": lambda: api.post("imports/", files={"files": ("study.jsonl", file)}),
        "merge": lambda: api.get("adjudication/"),
        "search index": lambda: api.get(SEARCH),
        "report": lambda: api.post("reports/", json={}),
        "rule": lambda: api.post("adjudication/rules/", json=RULE),
        "export": lambda: api.post("exports/", json={}),
        "release": lambda: api.post("releases/", json={"name": str(next(releases))}),
    }


def job_of(reply):
    """The job that one of those requests started, or None if the request did the work itself."""
    assert reply.ok, reply.text
    if reply.status_code == 202:
        return reply.json()
    return {"id": pk} if (pk := reply.json().get("job")) else None
