"""A person's decision stands or reopens, whatever becomes of the annotators and their work."""

import pytest
from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.choices import chosen
from corpus.edits import Label, LabelChange, SpanChange
from corpus.pseudonyms import with_names
from tests.agreement.merging.cast import (
    SCHEME,
    content,
    edited,
    in_gold,
    joined,
    kinds,
    merged,
    reworked,
    take,
    take_all,
    unannounced,
)
from tests.examples import BAD_FACT, NEITHER, OPINION, span, work

TEXT = "A very clean room. The staff were rude. It has a pool."
ROOM, POOL = span(TEXT, "r", "target", "room"), span(TEXT, "p", "polar_target", "pool")
CLEAN = span(TEXT, "c", "opinionexpression", "clean", {"target": ["r"]})
VERY_CLEAN = span(TEXT, "c", "opinionexpression", "very clean", {"target": ["r"]})
RUDE = span(TEXT, "u", "opinionexpression", "rude", polarity="negative", strength="strong")
WEAK = replace(RUDE, attrs=RUDE.attrs | {"strength": "weak"})
A, B = (CLEAN, ROOM, RUDE, POOL), (VERY_CLEAN, ROOM, WEAK)
A_LABELS, B_LABELS = (OPINION, OPINION, BAD_FACT), (OPINION, OPINION, NEITHER)


def decided(*names, **options):
    return take_all(merged(TEXT, A, B, labels=[A_LABELS, B_LABELS], **options), *names)


def held(adjudication):
    return adjudication.gold.sentences, content(adjudication.gold.spans)


def reopened(adjudication):
    return [point.key in adjudication.reopened for point in adjudication.open]


@pytest.mark.parametrize("taken", ["a", "b", ""])
@pytest.mark.parametrize("gone", "ab")
def test_decisions_stand_while_an_annotator_is_withdrawn_and_after_they_are_back(taken, gone):
    start = decided(*taken)
    without = reworked(start, gone, withdrawn=True)
    assert (held(without), without.open, len(without.disputes)) == (held(start), [], len(start.disputes))
    assert "agreed" not in {each.origin.source for each in without.gold.spans}
    assert reworked(without, gone, withdrawn=False).gold == start.gold


def test_a_withdrawn_annotator_has_no_vote_on_what_nobody_has_decided():
    label_only = take(merged(TEXT, A, B, labels=[A_LABELS, B_LABELS]), "a")
    result = reworked(label_only, "a", withdrawn=True)
    assert (held(result), result.open) == ((A_LABELS, content(B)), [])
    assert {(each.origin.source, each.origin.annotators) for each in result.gold.spans} == {("unopposed", ("b",))}


def test_what_all_now_agree_on_reopens_if_a_person_rejected_it():
    result = reworked(decided("a"), "a", sentences=B_LABELS, spans=(*B, POOL))
    assert (len(result.open), all(reopened(result)), result.gold.sentences[2]) == (3, True, {})
    assert "very clean" not in [each.words(TEXT) for each in result.gold.spans]
    assert "strength" not in in_gold(result, "rude").attrs
    confirmed = take_all(result, "b")
    assert (confirmed.gold.sentences, confirmed.merged().open) == (B_LABELS, [])
    assert content(confirmed.gold.spans) == content((*B, POOL))


def test_reopened_decisions_come_back_with_the_work():
    start = decided("a")
    changed = reworked(start, "a", sentences=B_LABELS, spans=B)
    assert held(reworked(changed, "a", sentences=A_LABELS, spans=A)) == held(start)


def test_nothing_reopens_when_the_other_annotator_comes_round_to_what_was_taken():
    start = decided("a")
    result = reworked(start, "b", sentences=A_LABELS, spans=A)
    assert (held(result), result.open) == (held(start), [])


def test_a_new_annotator_who_sides_with_the_rejected_version_makes_no_majority_against_a_person():
    start = decided("a", majority=True)
    result = joined(start, work("c", B_LABELS, B))
    assert (held(result), result.open) == (held(start), [])


def test_a_new_version_reopens_the_decision():
    average = replace(RUDE, attrs=RUDE.attrs | {"strength": "average"})
    result = joined(decided("a"), work("c", B_LABELS, (VERY_CLEAN, ROOM, average)))
    assert (kinds(result), reopened(result)) == (["attribute"], [True])


def test_a_span_that_was_taken_stays_when_its_annotator_deletes_it():
    start = decided("a")
    assert held(reworked(start, "a", spans=A[:3])) == held(start)


def test_a_span_deleted_by_hand_stays_deleted_when_annotators_come_and_go():
    start = merged(TEXT, A, A)
    deleted = edited(start, SpanChange(in_gold(start, "rude").id, None))
    for result in (reworked(deleted, "a", withdrawn=True), joined(deleted, work("c", [OPINION] * 3, A))):
        assert (held(result), result.open) == (held(deleted), [])


def test_a_label_that_nobody_chose_does_not_rule_out_a_span_that_a_person_took():
    start = merged(TEXT, [POOL], [], labels=[A_LABELS, B_LABELS])
    result = reworked(start.decide(start.open[1].key, ["a"], "judge"), "a", withdrawn=True)
    assert (content(result.gold.spans), kinds(result), reopened(result)) == (
        content([POOL]),
        ["sentence label"],
        [True],
    )


def test_writing_a_reopened_label_settles_it_until_that_is_undone():
    start = reworked(decided("a"), "a", sentences=B_LABELS)
    written = edited(start, LabelChange(2, Label(OPINION)))
    assert (written.gold.sentences[2], written.open) == (OPINION, [])
    undone = edited(written, LabelChange(2, Label()))
    assert (undone.gold.sentences[2], reopened(undone)) == ({}, [True])


def test_decisions_that_do_not_record_what_was_compared_stand_too():
    """Version 0.1.0 stored them so."""
    start = decided("a")
    bare = {"at": (), "compared": (), "accepted": (), "rejected": ()}
    old = replace(start.gold, decisions={key: replace(each, **bare) for key, each in start.gold.decisions.items()})
    result = reworked(Adjudication(SCHEME, start.review, old), "a", withdrawn=True)
    assert held(Adjudication(SCHEME, result.review, result.gold).merged()) == held(start)
    assert any(reopened(reworked(Adjudication(SCHEME, start.review, old), "a", spans=(VERY_CLEAN, *A[1:]))))


def test_new_names_reach_every_record():
    gold = with_names(decided("a").gold, {"a": "x", "b": "y"})
    assert {name for each in gold.decisions.values() for name in each.annotators + each.compared} == {"x", "y"}


def test_a_link_made_by_hand_outlasts_a_change_of_type_at_its_end():
    start = merged(TEXT, (CLEAN, ROOM), (CLEAN, ROOM))
    opinion = span(TEXT, "own", "opinionexpression", "very", {"target": [in_gold(start, "room").id]})
    result = edited(start, SpanChange("own", opinion))
    for name in "ab":
        result = reworked(result, name, spans=(replace(CLEAN, links={"holder": ("r",)}), replace(ROOM, type="holder")))
    assert in_gold(result, "very").links == opinion.links
    assert in_gold(result, "room").type == "target"


def test_a_new_type_that_nobody_opposes_does_not_drop_a_value_that_a_person_took():
    start = take(merged(TEXT, [RUDE], [WEAK]), "b")
    without_b = reworked(start, "b", withdrawn=True)
    retyped = reworked(without_b, "a", spans=(span(TEXT, "u", "polar_target", "rude"),))
    assert (kinds(retyped), retyped.reopened) == (["type"], {retyped.open[0].key})
    assert content(take(retyped, "b").gold.spans) == content([WEAK])


def test_a_rejected_type_that_a_taken_link_needs_comes_with_that_decision_and_not_with_a_later_withdrawal():
    a = [replace(CLEAN, links={}), span(TEXT, "r", "polar_target", "room")]
    start = merged(TEXT, a, [VERY_CLEAN, ROOM])
    keys = {point.kind: point.key for point in start.open}
    typed = start.decide(keys["type"], ["a"], "judge")
    linked = typed.decide(keys["link"], ["b"], "judge")
    assert sorted(each.type for each in linked.gold.spans) == ["polar_target", "target"]
    without_a = reworked(linked, "a", withdrawn=True)
    assert content(without_a.gold.spans) == content([a[1], VERY_CLEAN, ROOM])
    assert unannounced(chosen(linked), without_a) == []
