"""Whatever people do to a study, in whatever order, it stays sound and can be brought to finished gold."""

import io
import secrets
from zipfile import ZipFile

import pytest
from django.core.exceptions import PermissionDenied
from msgspec.structs import asdict, replace

from agreement import api
from agreement.merging import Adjudication
from agreement.merging.choices import chosen, overturned
from agreement.reports import store
from annotator.adjudication import queue
from annotator.assignment import reassignment
from annotator.projects.creation import create_project
from annotator.workflow import changes, gateway, steps
from corpus import stages
from corpus.formats import corpus_file
from corpus.jobs import files
from corpus.problems import faults, gold_problems
from corpus.status import FOR_ADJUDICATOR, holes, releasable, status
from corpus.store import reads, staging
from tests.agreement.merging.cast import unannounced
from tests.annotator.any_study.aspect_walk import AspectWalk, LabelWalk
from tests.annotator.any_study.crowd_walk import CrowdWalk
from tests.annotator.any_study.walk import Walk
from tests.annotator.any_study.weighted_walk import WeightedWalk

# After these, gold rightly differs from what its adjudicator had chosen, or has other names for it.
BY_HAND, RENAMES = ("adjudicate", "decide", "reopen_gold"), ("map_value", "rename")
SEEDS = {Walk: 12, AspectWalk: 4, LabelWalk: 2, WeightedWalk: 4, CrowdWalk: 4}


class Watch:
    """What must hold after every step."""

    def __init__(self, walk):
        self.walk, self.project = walk, walk.project
        self.choices, self.told, self.releases = {}, {}, 0

    def check(self, action="", on=None):
        reviews = reads.read(self.walk.ids, None, tokens=False)
        for stored in reviews:
            self.status(stored)
            self.decisions(stored, action, by_choice=action in RENAMES or (action in BY_HAND and on == stored.pk))
            self.releasable(stored)
            self.blindness(stored, reviews)
        self.walk.check()
        if action == "release":
            self.release(reads.stream(self.project.reviews.all(), tokens=False))

    def status(self, stored):
        scheme, review = self.project.scheme, stored.review
        assert stored.status == status(scheme, review)
        assert list(stored.steps) == [stages.step(scheme, review, work) for work in review.annotations]

    def decisions(self, stored, action, by_choice):
        now = Adjudication(self.project.scheme, stored.review)
        earlier = self.choices.get(stored.pk, [])
        if by_choice:
            earlier = []
        elif action == "apply_rule" and now.collation.marked:
            assert overturned(earlier, now) == []
        elif not now.collation.marked:
            return  # a decision's turn comes when the annotators have finished again
        assert unannounced(earlier, now) == []
        self.choices[stored.pk] = chosen(now)

    def releasable(self, stored):
        scheme, review = self.project.scheme, stored.review
        if gold := releasable(scheme, review):
            assert stored.status not in FOR_ADJUDICATOR
            assert "expression" in gold.finished
            assert not holes(scheme, review, gold)
            assert not (gold_problems if gold is review.gold else faults)(scheme, review, gold)

    def release(self, reviews):
        if self.project.releases.count() == self.releases:
            return
        self.releases += 1
        with ZipFile(io.BytesIO(b"".join(files.chunks(self.project.releases.latest("pk").file)))) as archive:
            lines = archive.read(next(name for name in archive.namelist() if name.endswith("gold.jsonl")))
        now = {stored.review.id: releasable(self.project.scheme, stored.review) for stored in reviews}
        for review in corpus_file.read(lines.splitlines(), "gold.jsonl").reviews:
            assert (now[review.id].review, now[review.id].sentences) == (review.gold.review, review.gold.sentences)
            assert [span.at for span in now[review.id].spans] == [span.at for span in review.gold.spans]

    def blindness(self, stored, reviews):
        scheme, review = self.project.scheme, stored.review
        for person in self.walk.people:
            own = review.work_by(person.name)
            step = own and stages.step(scheme, review, own)
            if not person.leads or step not in (None, "done", "withdrawn"):
                for pk in [pk for pk, work in stored.sets() if work is not own]:
                    with pytest.raises(PermissionDenied):
                        gateway.open_set(person, pk, tokens=False)
            if own and not own.withdrawn and stages.is_gated(review, own):
                told = self.told.setdefault((stored.pk, person.name), set())
                shown = {review.sentences[each] for each in stages.open_sentences(scheme, review, own)}
                news = shown - told - {review.sentences[each] for each in review.second_pass}
                assert not (news and labelling(person, reviews)) or review.opened_early
                told |= shown


def labelling(person, reviews):
    return any(
        work.by == person.name and step == "sentence" and not stored.review.excluded
        for stored in reviews
        for work, step in zip(stored.review.annotations, stored.steps, strict=True)
    )


def queue_counts(project):
    changes.catch_up(project)
    rows = project.dispute_counts.filter(review__status__in=[*FOR_ADJUDICATOR, "gold"])
    return sorted(rows.values_list("review__key", "review__status", "open", "disputes"))


def check_export(walk):
    counts, file = queue_counts(walk.project), io.BytesIO()
    corpus_file.write(reads.corpus(walk.project), file)
    copy = create_project(f"Copy {secrets.token_hex(4)}", walk.study.lead.user)
    staging.import_corpus(copy, corpus_file.read(file.getvalue().splitlines(), "export"))
    assert queue_counts(copy) == counts
    for copied, original in zip(reads.corpus(copy).reviews, reads.corpus(walk.project).reviews, strict=True):
        for one, other in zip(copied.annotations, original.annotations, strict=True):
            assert asdict(one) == asdict(other)
        assert copied == original
    own, fresh = store.report(walk.project, api.Settings())[0], api.report(reads.corpus(copy))
    assert replace(own, created=None) == replace(fresh, created=None)


def complete(walk, watch):
    """Uses only what the pages offer: each annotator's own work, and the adjudicator's queue."""
    reassignment.exclude(walk.project, walk.ids, False)
    walk.wind_up()
    for _ in range(40):
        queue.refresh(walk.study.judge)
        due = [(walk.annotate, row.review_id) for each in walk.people for row in steps.to_do(each)]
        due = due or [(walk.adjudicate, each.review_id) for each in queue.entries(walk.study.judge)]
        if not due:
            break
        walk.do(*due[0])
        watch.check(due[0][0].__name__, due[0][1])
    assert not due
    for each in reads.corpus(walk.project).reviews:
        assert not each.active or releasable(walk.project.scheme, each)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("people", "seed"), [(people, seed) for people, count in SEEDS.items() for seed in range(count)]
)
def test_a_study_stays_sound_and_can_be_finished(study, people, seed, caplog):
    walk = people(study, seed)
    watch = Watch(walk)
    for _ in range(60):
        action, pk = walk.draw()
        before = queue_counts(walk.project) if action == walk.rename else None
        walk.do(action, pk)
        print(action.__name__, pk)  # shown if the test fails
        watch.check(action.__name__, pk)
        assert before is None or before == queue_counts(walk.project)
    check_export(walk)
    complete(walk, watch)
    check_export(walk)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
