"""Tokens are cut when they are first needed, and never change afterwards."""

import pytest
from msgspec.structs import replace

from annotator.search import summaries
from annotator.workflow import changes
from corpus import models
from corpus.store import reads, tokens
from corpus.store.snapshots import Snapshot
from tests.examples import OPINION, review, span, work

TEXT = "Great battery."
CUT = ((0, 5), (6, 13), (13, 14))
MARKED = work("a", [OPINION], [span(TEXT, "t", "target", "battery")])


def add(study, *works):
    study.add(replace(review(TEXT, *works), tokens=()))
    return study.project.reviews.get().pk


def stored():
    return bytes(models.ReviewText.objects.get().tokens)


def upgrade(monkeypatch):
    monkeypatch.setattr(tokens, "tokenize", lambda text: ((0, len(text)),))


def test_they_wait_for_a_reader_and_then_outlast_the_tokeniser(study, monkeypatch):
    pk = add(study)
    changes.change(study.project, [pk], lambda each: each.review.with_work(work("a", [{}])), "lead", "assign")
    assert stored() == tokens.UNCUT
    assert reads.load(pk).review.tokens == CUT
    upgrade(monkeypatch)
    assert reads.load(pk).review.tokens == CUT


@pytest.mark.parametrize("way", ["with the review", "imported later", "as a new set", "into an assignment"])
def test_they_are_stored_with_the_first_annotation(study, way):
    pk = add(study, *[MARKED] * (way == "with the review"))
    if way == "imported later":
        add(study, MARKED)
    if way == "into an assignment":
        changes.change(study.project, [pk], lambda each: each.review.with_work(work("a", [{}])), "lead", "assign")
    changes.change(study.project, [pk], lambda each: each.review.with_work(MARKED), "a", "edit")
    assert tokens.unpacked(stored()) == CUT


def test_the_search_index_takes_those_that_it_has_just_had_cut(study, monkeypatch):
    pk = add(study)
    monkeypatch.setattr(summaries, "tokenize", None)
    summaries.catch_up(study.project, [pk])
    assert (tokens.unpacked(stored()), summaries.stale(study.project)) == (CUT, [])


def test_of_two_that_cut_them_at_once_both_show_what_was_stored_first(study, monkeypatch):
    pk = add(study)

    def overtaken(text):
        upgrade(monkeypatch)
        reads.load(pk)
        return CUT

    monkeypatch.setattr(tokens, "tokenize", overtaken)
    assert reads.load(pk).review.tokens == tokens.unpacked(stored()) == ((0, len(TEXT)),)


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_stores_those_that_it_gives_and_keeps_a_deleted_reviews(study, monkeypatch):
    pk = add(study)
    with Snapshot() as snapshot, Snapshot() as earlier:
        assert [each.review.tokens for each in snapshot.stream(reads.stream([pk]))] == [CUT]
        upgrade(monkeypatch)
        with earlier.reading():
            assert reads.load(pk).review.tokens == CUT
        study.project.reviews.all().delete()
        with earlier.reading():
            assert reads.load(pk).review.tokens
