import pytest

from annotator.sentences import boundaries
from annotator.suggestions import learning, rest, tasks
from annotator.transfer import exports
from corpus.jobs import queue
from corpus.store import reads
from tests.annotator.suggestions.asking import cardboard, url
from tests.examples import review


@pytest.fixture
def study(study, echo, monkeypatch):
    monkeypatch.setattr(tasks, "BATCH", 2)
    study.add(*map(cardboard, range(3)))
    study.add(*[review(f"Bed {number} was lovely. It was awful.", id=f"r{number}") for number in range(9)])
    study.add(review("Left out.", id="x", excluded=True))
    learning.choose(study.project, "lead", "single", "echo")
    study.run_jobs()
    return study


def label(study, **options):
    reply = study.client(study.lead).post(url("api_rest"), options)
    study.run_jobs()
    return study.project.jobs.get(pk=reply.json()["id"])


def extent(study):
    return tuple(study.client(study.lead).get(url("api_rest")).json().values())


def exported(study, who="", member=None):
    return list(exports.Export(study.project, member, exports.Selection(who=who)).reviews())


def test_it_can_be_stopped_and_goes_on_without_labelling_anything_twice(study, echo):
    before = [(each.revision, each.status, each.review) for each in reads.stream(study.project.reviews.all())]
    echo.meanwhile = lambda: len(echo.asked) == 4 and study.client(study.lead).delete(url("api_rest"))
    assert label(study).state == "cancelled" and extent(study) == (9, 6, 0)
    assert "Label the remaining 3 reviews" in study.client(study.lead).get(url("settings")).text
    assert label(study).result["reviews"] == 3 and extent(study) == (9, 9, 0)
    assert [each.id for each in echo.asked] == [f"r{number}" for number in range(9)]
    assert [(each.revision, each.status, each.review) for each in reads.stream(study.project.reviews.all())] == before


def test_a_failure_keeps_what_was_labelled_and_a_newer_model_labels_again_when_asked(study, echo):
    def fail():
        echo.refusal = "The echo is gone." if len(echo.asked) == 3 else ""

    echo.meanwhile = fail
    assert label(study).message == "The echo is gone." and extent(study) == (9, 3, 0)
    echo.meanwhile, echo.refusal = lambda: None, ""
    study.add(cardboard(4))
    assert label(study).result["reviews"] == 6 and extent(study) == (9, 9, 3)
    assert label(study, again=True).result["reviews"] == 3 and extent(study) == (9, 9, 0)


def test_other_jobs_go_first_and_a_review_may_be_deleted_meanwhile(study, echo):
    states = []

    def meanwhile():
        if not echo.asked:
            queue.start(study.project, "lead", "Export", "annotator.transfer.tasks.export_project", selection={})
            study.project.reviews.filter(key__in=["r1", "r5"]).delete()
        states.append(study.project.jobs.get(title="Export").state)

    echo.meanwhile = meanwhile
    assert label(study).state == "done" and extent(study) == (7, 7, 0)
    assert states[:3] == ["queued", "queued", "done"]


def test_a_second_request_joins_the_first(study):
    assert rest.start(study.project, "lead") == rest.start(study.project, "lead")
    other = study.add_member("other", "lead")
    assert study.client(other).post(url("api_rest")).status_code == 409


@pytest.mark.django_db(transaction=True)
def test_its_sets_are_exported_only_by_name_and_not_to_someone_who_is_blind(study):
    label(study)
    assert not [work for each in exported(study) for work in each.annotations if work.kind == "suggestion"]
    assert ("Echo", "Echo (model)") in exports.names(study.project)
    found = exported(study, "Echo")
    assert [(work.by, work.kind) for each in found for work in each.annotations] == [("Echo", "suggestion")] * 9
    study.assign(study.lead, study.a, reviews=study.project.reviews.filter(key="r0"), gate="own")
    assert [each.id for each in exported(study, "Echo", study.lead)] == [each.id for each in found[1:]]
    assert not study.lead.seen.exists()


@pytest.mark.django_db(transaction=True)
def test_its_sets_follow_a_new_cut_of_the_sentences(study):
    label(study)
    stored = reads.load(study.project.reviews.get(key="r0").pk)
    [before] = exported(study, "Echo")[0].annotations
    boundaries.merge(study.lead, stored.pk, stored.sentence_ids[0])
    [after] = exported(study, "Echo")[0].annotations
    assert after.sentences == ({},) and after.spans == before.spans != ()
