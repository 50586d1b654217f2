"""Studies with one stage, review labels alone or spans alone, from handing out to the release."""

import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from annotator.dashboard.progress import progress
from annotator.training import discussion
from annotator.transfer import exports
from annotator.workflow import saves, steps
from corpus.edits import Label, ReviewChange
from corpus.scheme.templates import template
from corpus.values import Span, Work
from tests.annotator.schemes.leading import post
from tests.annotator.test_releases import contents, release, reviews
from tests.examples import review

SPANS = [
    Span("o", "opinion", ((0, 5),), {"polarity": "positive"}, {"target": ("a",)}),
    Span("a", "aspect", ((6, 10),)),
]


def label(study, member, key, **answers):
    set_id = study.set_of(member, key).pk
    saves.save(member, set_id, f"label-{key}", [ReviewChange(Label(answers))])
    assert steps.finish(member, set_id) == []


def start(study, name):
    """Three reviews for one annotator, who finishes the first."""
    study.add(*[review(f"Great soup {n}.", id=f"r{n}") for n in (1, 2, 3)], scheme=template(name).scheme)
    study.assign(study.a)
    if name == "labels":
        label(study, study.a, "r1", label="positive")
    else:
        study.annotate(study.a, spans=SPANS, finish=True)


def finished(study):
    export = exports.Export(study.project, None, exports.Selection(finished_only=True))
    return [each.id for each in export.reviews()]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("name", "task"), [("labels", "Label the review"), ("aste", "Mark the expressions")])
def test_finished_work_counts_whole_and_no_page_speaks_of_sentence_labels(study, name, task):
    start(study, name)
    now = progress(study.project)
    assert (now.per_day, now.to_do, now.days_left, now.study["single"]) == (1, 2, 2, 1)
    assert finished(study) == ["r1"]
    assert [each.id for each in reviews(contents(study, release(study))["gold.jsonl"]).reviews] == ["r1"]

    first = study.project.reviews.get(key="r1").pk
    own = [study.client(study.a).get(f"/p/hotels/{path}").text for path in ("", "annotate/reviews/")]
    leads = [study.client(study.lead).get(f"/p/hotels/{path}") for path in ("", "work/", f"reviews/{first}/")]
    assert all(task in page for page in own)
    assert [reply.status_code for reply in leads] == [200] * 3
    assert ">Reopen<" in leads[-1].text
    for page in [*own, *(reply.text for reply in leads)]:
        assert not re.findall(r"(?i).*(?<!merge )sentence.*|.*\bhalf\b.*", strip_tags(page))


@pytest.mark.django_db(transaction=True)
def test_a_rating_that_is_added_later_is_all_that_finished_work_is_asked_for(study):
    start(study, "aste")
    post(study, "attribute", "type=@review", name="rating", was=["", ""], value=["1", "2"])
    assert (study.set_of(study.a).step, finished(study)) == ("sentence", [])
    label(study, study.a, "r1", rating="2")
    assert (study.set_of(study.a).step, finished(study)) == ("done", ["r1"])


def test_training_compares_and_scores_the_labels_of_the_review(study):
    answers = {"a": "positive", "b": "mixed", "gold": "positive"}
    works = [
        Work(by, "gold" if by == "gold" else "annotator", ("sentence", "expression"), ({},), review={"label": value})
        for by, value in answers.items()
    ]
    (row,) = study.add(review("Great soup.", *works, training=True), scheme=template("labels").scheme)
    seen = discussion.view(study.lead, row.pk)
    assert {name: score.percent for name, score in seen["scores"].items()} == {"a": 100, "b": 0}
    page = study.client(study.lead).get(reverse("training:review", args=["hotels", row.pk])).text
    assert "Overall sentiment: mixed" in page.partition("The whole review")[2]
    assert "All agree" not in page
