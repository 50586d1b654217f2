"""Undoing an import leaves the project as it was, or says what had been built on it."""

import json
import random

import pytest

from annotator.adjudication import actions
from annotator.workflow import changes
from corpus.formats import corpus_file
from corpus.scheme.definition import default_scheme
from corpus.store import reads
from tests.annotator.test_sentences import settle
from tests.annotator.transfer.test_exports import SPANS, TEXT
from tests.annotator.transfer.test_imports import upload
from tests.examples import NEITHER, OPINION, review, work

API = "/api/projects/hotels/"
FOREIGN = {"a.txt": TEXT, "a.ann": "T1\tAspect 4 7\tbed\n"}


def imported(study, *reviews):
    lines = b"".join(map(corpus_file.line, reviews)).decode()
    return upload(study, {"work.jsonl": lines})["result"]["receipt"]


def state(study):
    changes.catch_up(study.project)
    return [(each.review, each.status, each.steps) for each in reads.stream(study.project.reviews.all())]


def test_added_reviews_and_added_work_go_and_the_rest_stays(study, desk):
    study.add(review(TEXT, work("a", [OPINION], SPANS)))
    before = state(study)
    receipt = imported(study, review(TEXT, work("b", [OPINION], SPANS)), review(TEXT, id="r2"))
    assert state(study)[0][0].gold
    proposal = desk.propose(receipt=receipt)
    assert proposal["consequences"] == [
        "This deletes 1 review and the imported work on 1 review that the project had before.",
        "Annotations are lost for good: 1 sentence label, 2 spans.",
    ]
    desk.confirm(proposal)
    assert state(study) == before
    assert desk.client.get(f"{API}imports/receipts/").json()["results"][0]["undone"]
    assert "already" in desk.client.post(f"{API}deletions/", {"receipt": receipt}).json()["detail"]


def test_an_import_that_added_nothing_has_nothing_to_undo(study):
    assert imported(study, review(TEXT)) and imported(study, review(TEXT)) is None


def test_an_assignment_comes_back_and_others_work_on_the_review_is_no_obstacle(study, desk):
    study.add(review(TEXT))
    study.assign(study.a, study.b, gate="own")
    proposal = desk.propose(receipt=imported(study, review(TEXT, work("b", [OPINION], SPANS))))
    study.annotate(study.a, labels=[NEITHER])
    assert desk.confirm(proposal)["kept"] == []
    row = study.set_of(study.b)
    assert (row.step, row.imported, row.spans.count(), row.edits.count()) == ("both", False, 0, 0)
    assert study.review().annotators[0].sentences == (NEITHER,)


def test_work_done_since_is_named_and_what_arrives_later_is_kept(study, desk):
    receipt = imported(study, review(TEXT), review(TEXT, id="r2"))
    study.assign(study.a)
    study.annotate(study.a, labels=[OPINION])
    proposal = desk.propose(receipt=receipt)
    assert proposal["consequences"][2] == "That includes work done since the import, on 1 review."
    study.annotate(study.a, "r2", [OPINION])
    desk.confirm(proposal)
    assert (desk.keys(), study.project.receipts.get().undone) == (["r2"], None)
    desk.delete(receipt=receipt)
    assert desk.keys() == [] and study.project.receipts.get().undone


def test_gold_that_a_person_has_finished_stays(study, desk):
    (row,) = study.add(review(TEXT, work("a", [OPINION], SPANS)))
    receipt = imported(study, review(TEXT, work("b", [NEITHER])))
    settle(study.judge, row, "a")
    actions.finish(study.judge, row.pk)
    gold = study.review().gold
    desk.delete(receipt=receipt)
    assert ([each.by for each in study.review().annotators], study.review().gold.spans) == (["a"], gold.spans)


def test_the_scheme_and_the_guidelines_go_back(study, desk):
    receipt = upload(study, FOREIGN)["result"]["receipt"]
    assert "The scheme is back to what it was." in desk.delete(receipt=receipt)["notes"]
    assert study.project.scheme == default_scheme()
    header = json.dumps({"opinionate": 1, "guidelines": "# Theirs"})
    desk.delete(receipt=upload(study, {"a.jsonl": header + '\n{"text": "Fine."}'})["result"]["receipt"])
    assert (study.project.guidelines, desk.keys()) == ("", [])


def test_a_scheme_that_other_work_needs_stays(study, desk):
    receipt = upload(study, FOREIGN)["result"]["receipt"]
    upload(study, {name.replace("a.", "b."): content for name, content in FOREIGN.items()})
    assert "other work needs it" in desk.delete(receipt=receipt)["notes"][1]
    assert (list(study.project.scheme.types), desk.keys()) == (["Aspect"], ["b"])


@pytest.mark.parametrize("seed", range(4))
def test_any_imports_undone_in_reverse_leave_each_earlier_state(study, desk, seed):
    draw, earlier = random.Random(seed), []
    for name in ["a", "b", "gold", "c"]:
        kind = "gold" if name == "gold" else "annotator"
        choices = [[], [work(name, [OPINION], SPANS, kind=kind)], [work(name, [NEITHER], kind=kind)]]
        reviews = [review(TEXT, *draw.choice(choices), id=f"r{number}") for number in draw.sample(range(6), 4)]
        before = state(study)
        if receipt := imported(study, *reviews):
            earlier.append((receipt, before))
    for receipt, before in reversed(earlier):
        desk.delete(receipt=receipt)
        assert state(study) == before


def test_replaced_predictions_come_back_in_the_present_scheme_import_by_import(study, desk):
    study.add(review(TEXT))
    versions = [([OPINION], SPANS), ([NEITHER], ()), ([OPINION], SPANS[:1])]
    receipts = [imported(study, review(TEXT, work("tagger", *each, kind="suggestion"))) for each in versions]
    assert desk.client.patch(f"{API}scheme/", {"renames": [{"type": "target", "to": "aspect"}]}).status_code == 200
    proposal = desk.propose(receipt=receipts[2])
    assert "The predictions that it replaced on 1 review come back" in proposal["consequences"][-1]
    desk.confirm(proposal)
    assert [(each.sentences, each.spans) for each in study.review().annotations] == [((NEITHER,), ())]
    desk.delete(receipt=receipts[1])
    (first,) = study.review().annotations
    assert [(each.type, each.at) for each in first.spans] == [("aspect", SPANS[0].at), (SPANS[1].type, SPANS[1].at)]
    desk.delete(receipt=receipts[0])
    assert study.review().annotations == ()


@pytest.mark.parametrize("undone, left", [((1, 2), [(OPINION,)]), ((0, 1, 2), []), ((1, 0, 2), [])])
def test_the_predictions_of_an_undone_import_never_come_back(study, desk, undone, left):
    study.add(review(TEXT))
    versions = [([OPINION], SPANS), ([NEITHER], ()), ([OPINION], SPANS[:1])]
    receipts = [imported(study, review(TEXT, work("tagger", *each, kind="suggestion"))) for each in versions]
    for number in undone:
        desk.delete(receipt=receipts[number])
    assert [each.sentences for each in study.review().annotations] == left
