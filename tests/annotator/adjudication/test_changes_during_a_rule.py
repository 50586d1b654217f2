"""A rule works out its changes with no lock, so a review may change before they are stored."""

import pickle

import pytest

from agreement.merging.rules import Rule
from annotator.workflow import changes, gold
from tests.annotator.adjudication.desk import Desk, disputed, words
from tests.annotator.schemes.leading import MEDIUM, patch


@pytest.fixture
def ruled(study, judge, monkeypatch):
    """Applies a rule to two reviews, and lets something happen when it has worked out both."""
    study.add(disputed(), disputed("r2"))
    judge.queue()

    def apply(meanwhile):
        count = gold.count

        def interrupted(*arguments):
            monkeypatch.setattr(gold, "count", count)
            meanwhile()
            count(*arguments)

        started = judge.post("api_rules", None, dispute="boundary", take="shorter")
        monkeypatch.setattr(gold, "count", interrupted)
        return judge.run(started)["notes"]

    return apply


def test_a_decision_made_meanwhile_stands(study, judge, ruled):
    assert ruled(lambda: judge.take_all("b")) == ["Disputes settled: 1, in 1 review."]
    assert "very clean" in words(study.review().gold)
    assert "clean" in words(study.review("r2").gold)
    assert not gold.behind(study.project).exists()


def test_a_review_changed_meanwhile_is_worked_out_again(study, judge, ruled):
    assert ruled(lambda: judge.take("b")) == ["Disputes settled: 2, in 2 reviews."]
    assert sorted(each.by for each in study.review().gold.decisions.values() if each.is_personal) == ["judge"]
    assert judge.open() == []


def test_a_review_claimed_meanwhile_is_passed_over(study, ruled):
    notes = ruled(lambda: Desk(study, study.lead).post("api_claim"))
    assert notes[0] == "Disputes settled: 1, in 1 review."
    assert notes[1] == "Reviews passed over, because another adjudicator has them open: 1."
    assert "clean" not in words(study.review().gold)


def test_a_value_renamed_meanwhile_does_not_come_back(study, ruled):
    assert ruled(lambda: patch(study, renames=[MEDIUM])) == ["Disputes settled: 2, in 2 reviews."]
    assert {span.attrs.get("strength") for span in study.review().gold.spans} == {"medium", None}


def test_the_parts_of_each_job_can_go_to_another_process(study, judge, monkeypatch):
    def sent(value):
        return pickle.loads(pickle.dumps(value))

    monkeypatch.setattr(changes, "BATCH", 1)
    monkeypatch.setattr(changes, "share", lambda function, parts: [sent(sent(function)(*each)) for each in parts])
    study.add(disputed(), disputed("r2"))
    rule = {"dispute": "boundary", "take": "shorter"}
    assert judge.run(judge.post("api_rules", None, **rule, preview=True))["disputes"] == 2
    assert judge.run(judge.post("api_rules", None, **rule))["notes"] == ["Disputes settled: 2, in 2 reviews."]
    undoing = judge.client.post(f"{judge.url('api_rules')}{study.project.rule_runs.get().pk}/undo/")
    assert judge.run(undoing)["notes"] == ["Reviews whose disputes are open again: 2."]
    judge.take_all("b")
    assert judge.run(judge.post("api_finish_settled", None))["notes"] == ["Reviews finished: 1."]


def test_a_rule_reads_no_review_without_its_kind_of_dispute(study, judge, monkeypatch):
    study.add(disputed())
    judge.queue()
    monkeypatch.delattr(Rule, "outcome")
    started = judge.post("api_rules", None, dispute="type", take="neither")
    assert judge.run(started)["notes"] == ["Disputes settled: 0, in 0 reviews."]
