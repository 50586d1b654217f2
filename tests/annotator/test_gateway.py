"""The gateway lets by what the rules of blindness allow, and records exactly that."""

import random

import pytest
from django.core.exceptions import PermissionDenied

from annotator.workflow import gateway
from corpus import stages
from corpus.errors import Conflict
from corpus.formats.findings import Findings
from corpus.store import reads
from tests.examples import BAD_FACT, OFF_TOPIC, OPINION, review, span, work

STARS = {"stars": 5}


def seen(member):
    return set(member.seen.values_list("review__key", flat=True))


def everyones(stored):
    return [(each.by, (stored.review.id, each.by)) for each in stored.review.annotations]


@pytest.mark.parametrize("seed", range(6))
def test_every_way_through_shows_and_records_the_same(study, seed):
    rng, member = random.Random(seed), [study.lead, study.judge, study.a][seed % 3]
    ids, expected, opened = [], set(), set()
    for key in "pqrstuvw":
        own, training = rng.choice(["none", "unfinished", "done"]), rng.random() < 0.5
        works = [work("other", [OFF_TOPIC]), *([work(member.name, [OFF_TOPIC])] if own == "done" else [])]
        (row,) = study.add(review(f"Stay {key}.", *works, id=key, training=training, meta=STARS))
        if own == "unfinished":
            study.assign(member, reviews=[row], training=training)
        ids.append(row.pk)
        if own != "none":
            expected.add((key, member.name))
        if own != "unfinished" if member.adjudicates else (training and own == "done"):
            opened.add(key)
            expected.add((key, "other"))

    def by_extracts():
        return set(gateway.extracts(member, ids, everyones))

    def by_file():
        reviews = gateway.reviews(member, reads.load_many(ids), list, Findings())
        assert {each.id for each in reviews if each.meta} == (opened if member.leads else set())
        return {(each.id, one.by) for each in reviews for one in each.annotations}

    def by_sets():
        shown = set()
        for row in study.project.sets.all():
            try:
                shown |= {pair for _, pair in everyones(gateway.open_set(member, row.pk))}
            except PermissionDenied:
                continue
        return shown

    for way in (by_extracts, by_file, by_sets):
        member.seen.all().delete()
        assert {pair for pair in way() if pair[1] != "gold"} == expected, way.__name__
        assert seen(member) == opened


def test_an_annotator_gets_of_gold_only_the_labels_that_they_are_held_to(study):
    text, labelled = "The lift broke. We came by train.", {"finished": ["sentence"]}
    gold = work("gold", [BAD_FACT, OFF_TOPIC], [span(text, "f", "polar_target", "lift")], kind="gold", **labelled)
    works = [work(name, [OPINION, OPINION], **labelled) for name in ("a", "b")]
    study.add(review(text, *works, gold, gate="gold", opened=(0,)))
    set_id = study.set_of(study.a).pk
    stored = gateway.open_set(study.a, set_id)
    assert stages.ruled_labels(study.project.scheme, stored.review, stored.work(set_id)) == {0: BAD_FACT}
    assert {each.by for each in stored.review.annotations} == {"a", "gold"}
    assert (stored.review.gold.sentences, stored.review.gold.spans) == ((BAD_FACT, {}), ())
    assert seen(study.a) == set()


def test_a_review_of_which_nothing_is_shown_can_still_be_given(study):
    ids = [row.pk for row in study.add(review("Fine.", work("other", [OFF_TOPIC])))]
    assert list(gateway.extracts(study.lead, ids, lambda stored: [(gateway.NOBODY, stored.review.text)])) == ["Fine."]
    assert gateway.reviews(study.lead, reads.load_many(ids), lambda _: [], Findings()) == []
    assert seen(study.lead) == set()


def test_a_review_that_is_handed_out_while_it_is_read_is_not_shown(study):
    (row,) = study.add(review("Fine.", work("other", [OFF_TOPIC])))

    def take(stored):
        study.assign(study.lead)
        return everyones(stored)

    with pytest.raises(Conflict, match="just been given"):
        next(gateway.extracts(study.lead, [row.pk], take))
    assert seen(study.lead) == set()
