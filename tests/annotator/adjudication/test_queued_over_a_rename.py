"""Edits to gold that waited in a browser while the lead renamed parts of the scheme."""

import msgspec
import pytest
from django.urls import reverse
from msgspec.structs import replace

from agreement.merging.origins import is_merged
from corpus import edits
from tests.annotator.adjudication.desk import B_LABELS, CLEAN, RUDE, TEXT
from tests.annotator.schemes.leading import MEDIUM, RENAMES, patch
from tests.examples import review, work

pytestmark = pytest.mark.parametrize("renames", [[MEDIUM], RENAMES], ids=["a value", "everything"])


@pytest.fixture
def send(study, judge):
    """Sends a batch that was made before the rename."""
    strong = replace(RUDE, attrs=RUDE.attrs | {"strength": "strong"})
    study.add(review(TEXT, work("a", B_LABELS, [*CLEAN, RUDE]), work("b", B_LABELS, [*CLEAN, strong])))
    url, version = reverse("editor:api_edits", args=["hotels", judge.state()["gold"]]), study.project.scheme_version

    def post(batch, action, changes):
        body = {"batch": batch, "action": action, "changes": msgspec.to_builtins(changes), "scheme_version": version}
        reply = judge.client.post(url, body)
        assert reply.status_code == 200, reply.json()

    return post


def take_a(judge):
    return msgspec.convert(judge.take("a").json()["applied"], list[edits.Change])


def test_an_undo_and_a_redo_of_a_decision_take_effect(study, judge, send, renames):
    decision = take_a(judge)
    patch(study, renames=renames)
    decided = study.review().gold
    send("1", "undo", edits.inverse(decision))
    assert [each["reopened"] for each in judge.open()] == [False]
    assert all(map(is_merged, study.review().gold.spans))
    send("2", "redo", decision)
    assert (judge.open(), study.review().gold) == ([], decided)


def test_a_decision_that_was_undone_before_the_rename_can_be_redone(study, judge, send, renames):
    decision = take_a(judge)
    send("1", "undo", edits.inverse(decision))
    patch(study, renames=renames)
    send("2", "redo", decision)
    assert [each["decision"]["by"] for each in judge.state()["disputes"]] == ["judge"]


def test_a_value_written_by_hand_settles_its_dispute_and_undoing_that_opens_it(study, judge, send, renames):
    rude = next(each for each in study.review().gold.spans if each.at == RUDE.at)
    written = [edits.SpanChange(rude.id, replace(rude, attrs=RUDE.attrs), rude)]
    patch(study, renames=renames)
    before = study.review().gold
    send("1", "edit", written)
    assert judge.open() == []
    send("2", "undo", edits.inverse(written))
    assert (len(judge.open()), study.review().gold) == (1, before)
