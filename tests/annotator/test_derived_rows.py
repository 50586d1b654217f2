"""Rows that are kept to save time must never outlive the review, the scheme or the code that they were made from."""

import hashlib
import struct
from array import array
from pathlib import Path

import msgspec
import pytest
from django.apps import apps
from msgspec.structs import replace

from agreement import api
from agreement.models import StoredCounts
from agreement.reports import store
from annotator.search import summaries
from annotator.search.models import Summary
from annotator.statistics import predicted
from annotator.statistics.models import PredictedEvaluations
from annotator.workflow import changes
from annotator.workflow.models import DisputeCount
from corpus.store import predictions, reads, writes
from corpus.store.derived import Derived
from corpus.values import Remark
from tests.agreement.studies import random_study

SAMPLE = Path(__file__).parents[1] / "stored" / "0.1.0" / "corpus.jsonl"

# What each version makes of the study below. If a digest changes, rows of the old kind lie in people's databases:
# raise the model's VERSION, and put it here with the new digest.
OUTPUTS = {
    (StoredCounts, 4): "1124ea80b8e0bab8",
    (DisputeCount, 2): "ed4b5057caf2fffb",
    (PredictedEvaluations, 1): "350bf5f29fe44067",
    (Summary, 4): "2c53a10e2fd79bd3",
}


def counts(project):
    found = []
    for population in ("agreed", "all"):
        for source in store.report(project, api.Settings(population))[1].values():
            own = source.counts
            found.append((source.fingerprint, own.items, own.suggested))
            for tally in own.tallies:
                values = [round(value, 6) for value in array("d", tally.values)]
                found.append((tally.annotators, sorted(zip(array("I", tally.columns), values, strict=True))))
    return found


def search_summaries(project):
    summaries.catch_up(project, summaries.stale(project))
    term, found = dict(project.terms.values_list("pk", "text")), []
    for row in Summary.objects.order_by("pk"):
        found.append((row.sentence_count, row.token_count, row.word_count))
        found += [term.get(number) for (number,) in struct.iter_unpack("<i", row.text)]
        for level in summaries.COLUMNS:
            for tag, words, *tokens in struct.iter_unpack("<4i", getattr(row, level)):
                found.append((level, term.get(tag), term[words] if tag else words, tokens))
    return found


def predicted_evaluations(project):
    """With the first set of each review as a model's."""
    for stored in reads.stream(project.reviews.all()):
        for work in stored.review.annotations[:1]:
            made = predictions.Predicted(stored.review.sentences, replace(work, by="m", kind="suggestion"))
            predictions.put(project, [predictions.row(stored.pk, made, engine="builtin", edition=1)])
    predicted.catch_up(project, "m", predicted.stale(project, "m", project.reviews.all()))
    term, rows = dict(project.terms.values_list("pk", "text")), PredictedEvaluations.objects.order_by("review")
    packed = [bytes(each) for row in rows for each in (row.targets, row.categories)]
    return [[(term[key // 3], key % 3) for (key,) in struct.iter_unpack("<q", each)] for each in packed]


def dispute_counts(project):
    changes.catch_up(project)
    return list(project.dispute_counts.order_by("review").values_list("review__key", "open", "disputes", "kinds"))


MAKERS = {
    StoredCounts: counts,
    Summary: search_summaries,
    DisputeCount: dispute_counts,
    PredictedEvaluations: predicted_evaluations,
}
each_kind = pytest.mark.parametrize("model", MAKERS)


def test_every_kind_of_derived_row_is_covered():
    assert {model for model in apps.get_models() if issubclass(model, Derived)} == MAKERS.keys()


@each_kind
def test_a_method_whose_output_changes_has_a_new_version(study, model):
    first, *others = random_study(1, ("a", "b", "c", "gold"), 6)
    noted = replace(first.annotations[0], remarks={0: Remark("Odd", unsure=True)})
    study.add(*api.read(SAMPLE).reviews)
    study.add(first.with_work(noted), *others)
    output = MAKERS[model](study.project)
    assert len(output) > 10
    assert hashlib.sha256(msgspec.json.encode(output)).hexdigest()[:16] == OUTPUTS[model, model.VERSION]


@each_kind
def test_a_row_is_stale_after_a_change_to_its_review_the_scheme_or_the_code(study, model, monkeypatch):
    monkeypatch.setattr("annotator.schemes.catch_up.PATIENCE", 0)  # the reviews' own rows lag behind a rename
    project, (first, *_) = study.project, study.add(*api.read(SAMPLE).reviews)

    def stale():
        project.refresh_from_db()
        found = model.stale(project, project.reviews.filter(pk__in=model.objects.values("review")))
        return set(found.values_list("pk", flat=True))

    MAKERS[model](project)
    every = set(model.objects.values_list("review", flat=True))
    assert first.pk in every and not stale()
    writes.touch(project.reviews.filter(pk=first.pk))
    assert stale() == {first.pk}
    study.client(study.lead).patch("/api/projects/hotels/scheme/", {"renames": [{"type": "target", "to": "aspect"}]})
    assert stale() == every
    MAKERS[model](project)
    assert not stale()
    monkeypatch.setattr(model, "VERSION", model.VERSION + 1)
    assert stale() == every


def test_a_slow_writer_neither_replaces_a_later_row_nor_trips_over_a_deleted_review(study):
    (review,) = study.add(*random_study(1, size=1))

    def row(pk, revision):
        return StoredCounts(review_id=pk, variant="x", revision=revision, fingerprint=0, data=bytes([revision]))

    StoredCounts.put(study.project, [row(review.pk, 5)])
    StoredCounts.put(study.project, [row(review.pk, 4), row(review.pk + 1, 4)])
    assert [(each.revision, bytes(each.data)) for each in StoredCounts.objects.all()] == [(5, b"\x05")]
