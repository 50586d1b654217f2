import pytest
from msgspec.structs import replace

from annotator.workflow import changes
from corpus.errors import Refusal
from corpus.formats import corpus_file
from corpus.models import Project, Review
from corpus.store import reads, staging
from corpus.values import Comment, Corpus, Remark
from tests.examples import OFF_TOPIC, OPINION, review, span, work

TEXT = "😍 Great battery."


def test_real_annotations_come_back_as_they_went_in(study, data):
    with (data / "agreement" / "simulated-pair.jsonl").open("rb") as lines:
        reviews = list(corpus_file.read(lines, "pair").reviews)
    study.add(*reviews)
    assert list(reads.corpus(study.project).reviews) == reviews


def test_the_rest_of_a_study_comes_back_too(study):
    marked = work("a", [OPINION], [span(TEXT, "t", "target", "battery")], remarks={0: Remark("why?", unsure=True)})
    comment = Comment("a", "Is it?", "2024-05-06T07:08:09+00:00", 0)
    value = review(TEXT, marked, meta={"stars": 5}, round="One", gate="agreed", opened=(0,), comments=(comment,))
    study.add(value)
    assert study.review() == value


def test_a_failed_import_leaves_nothing(study):
    reviews = [review(TEXT, id=str(number)) for number in [*range(staging.BATCH + 1), 0]]
    with pytest.raises(Refusal, match="Two reviews have the id “0”"):
        staging.import_corpus(study.project, Corpus(study.project.scheme, reviews))
    assert not Review.objects.exists()
    assert Project.objects.count() == 1


def test_an_import_is_invisible_until_it_ends(study):
    counts = []
    corpus = Corpus(study.project.scheme, [review(TEXT, id=str(number)) for number in range(300)])
    staging.import_corpus(study.project, corpus, lambda done: counts.append(study.project.reviews.count()))
    assert set(counts) == {0}
    assert study.project.reviews.count() == 300


def test_a_further_annotator_joins_a_review_and_a_repeat_adds_nothing(study):
    study.add(review(TEXT, work("a", [OPINION])))
    for _ in range(2):
        study.add(review(TEXT, work("b", [OPINION])))
    assert study.review() == review(TEXT, work("a", [OPINION]), work("b", [OPINION]))
    assert Review.objects.count() == 1


def test_imported_work_takes_the_place_of_a_bare_assignment_but_not_of_work(study):
    study.add(review(TEXT))
    study.assign(study.a, study.b)
    study.annotate(study.b, labels=[OFF_TOPIC])
    corpus = Corpus(study.project.scheme, [review(TEXT, work("a", [OPINION]), work("b", [OPINION]))])
    outcome = staging.import_corpus(study.project, corpus)
    assert [each.sentences for each in study.review().annotators] == [(OPINION,), (OFF_TOPIC,)]
    assert (outcome.sets, [finding.level for finding in outcome.findings]) == (1, ["kept", "problem"])


def test_imported_gold_takes_the_place_of_the_automatic_merge(study):
    study.add(review(TEXT, work("a", [OFF_TOPIC]), work("b", [OFF_TOPIC])))
    changes.catch_up(study.project)
    assert study.review().gold.sentences == (OFF_TOPIC,)
    study.add(review(TEXT, work("gold", [OPINION], kind="gold")))
    assert study.review().gold.sentences == (OPINION,)


def test_an_import_stops_if_a_review_that_it_adds_to_is_cut_anew_meanwhile(study):
    (row,) = study.add(review(TEXT))
    corpus = Corpus(study.project.scheme, [review(TEXT, work("a", [OPINION]))])
    with pytest.raises(Refusal, match="The project changed"):
        staging.import_corpus(study.project, corpus, lambda _: row.sentences.update(end=7))
    assert not study.project.sets.exists()


def test_an_import_that_brings_its_own_scheme_stops_if_the_projects_changes_meanwhile(study):
    corpus = Corpus(replace(study.project.scheme, name="Theirs"), [review(TEXT)])
    stored = Project.objects.filter(pk=study.project.pk)
    with pytest.raises(Refusal, match="The project changed"):
        staging.import_corpus(study.project, corpus, lambda _: stored.update(scheme_version=1))
