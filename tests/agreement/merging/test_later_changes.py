"""Hand edits to gold, changes to the annotators' work, imported gold and renamings."""

import msgspec
from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.scheme_changes import carried
from corpus.edits import Label, LabelChange, SpanChange
from corpus.scheme.changes import SchemeChange
from corpus.scheme.renames import Renaming
from corpus.status import is_unadjudicated, releasable
from corpus.values import Review
from tests.agreement.merging.cast import SCHEME, content, edited, in_gold, kinds, merged, reworked, take, take_all
from tests.annotator.schemes.leading import RENAMES
from tests.examples import BAD_FACT, NEITHER, OPINION, review, span, work

TEXT = "A very clean room. The staff were rude. It has a pool."
CLEAN = span(TEXT, "c", "opinionexpression", "clean", {"target": ["r"]})
ROOM = span(TEXT, "r", "target", "room")
RUDE = span(TEXT, "u", "opinionexpression", "rude", polarity="negative")
A = [CLEAN, ROOM, RUDE]
B = [span(TEXT, "c", "opinionexpression", "very clean", {"target": ["r"]}), ROOM, span(TEXT, "u", RUDE.type, "rude")]
LABELS = [[OPINION, OPINION, NEITHER], [OPINION, OPINION, BAD_FACT]]
FINISHED = ("sentence", "expression")


def disputed():
    return merged(TEXT, A, B, labels=LABELS)


def finished():
    settled = take_all(disputed(), "a")
    return settled.with_gold(replace(settled.gold, finished=FINISHED))


def test_only_the_decisions_that_a_change_touches_reopen():
    assert kinds(disputed()) == ["sentence label", "boundary", "attribute"]
    neutral = replace(B[2], attrs=B[2].attrs | {"polarity": "neutral"})
    result = reworked(finished(), "b", spans=(*B[:2], neutral))
    assert (kinds(result), len(result.disputes), result.gold.finished) == (["attribute"], 3, ("sentence",))
    assert "polarity" not in in_gold(result, "rude").attrs
    assert in_gold(result, "clean") == in_gold(finished(), "clean")


def test_a_change_that_touches_nothing_leaves_gold_finished():
    result = reworked(finished(), "b", spans=(replace(B[0], note="Hard to say."), *B[1:]))
    assert result.gold == finished().gold
    assert reworked(finished(), "b", finished=("sentence",), spans=()).gold == finished().gold


def test_gold_follows_when_an_agreed_span_is_no_longer_agreed():
    result = reworked(finished(), "b", spans=(replace(B[0], links={}), B[2]))
    assert kinds(result) == ["link"]
    assert content(result.gold.spans) == content([replace(CLEAN, links={}), RUDE])


def test_hand_edits_survive_merging_and_later_decisions():
    start = disputed()
    rude, room = in_gold(start, "rude"), in_gold(start, "room")
    strong = replace(rude, attrs={"strength": "strong"})
    result = take_all(
        edited(start, SpanChange(rude.id, strong), SpanChange(room.id, replace(room, at=((2, 17),)))), "a"
    )
    assert in_gold(result, "rude").attrs == {"polarity": "negative", "strength": "strong"}
    assert in_gold(result, "clean").links == {"target": (in_gold(result, "very clean room").id,)}
    assert (in_gold(result, "rude").origin.source, in_gold(result, "rude").origin.by) == ("edited", "judge")


def test_a_deleted_span_stays_deleted_until_that_is_undone():
    start = merged(TEXT, A, A)
    rude = in_gold(start, "rude")
    deleted = edited(start, SpanChange(rude.id, None))
    assert content(deleted.merged().gold.spans) == content(A[:2])
    assert edited(deleted, SpanChange(rude.id, rude)).gold == start.gold


def test_writing_a_disputed_label_or_value_settles_it_until_undone():
    start = disputed()
    rude = in_gold(start, "rude")
    neutral = replace(rude, attrs=rude.attrs | {"polarity": "neutral"})
    result = edited(start, LabelChange(2, Label(OPINION)), SpanChange(rude.id, neutral))
    assert kinds(result) == ["boundary"]
    assert edited(result, LabelChange(2, Label()), SpanChange(rude.id, rude)).gold == start.gold
    for point in start.open:
        result = result.decide(point.key, ["a"], "judge")
    assert (list(result.gold.sentences), content(result.gold.spans)) == (LABELS[0], content(A))


def test_taking_a_span_that_was_drawn_by_hand_makes_no_second_one():
    drawn = replace(CLEAN, id="drawn", links={})
    result = take(edited(merged(TEXT, A[:2], []), SpanChange("drawn", drawn)), "a")
    assert content(result.gold.spans) == content(A[:2])


def test_imported_gold_is_left_alone_even_when_reopened():
    gold = work("gold", [OPINION, NEITHER, NEITHER], [replace(CLEAN, links={})], kind="gold")
    start = Adjudication(SCHEME, review(TEXT, work("a", LABELS[0], A), work("b", LABELS[1], B), gold))
    assert (start.merged().gold, start.open) == (gold, [])
    adopted = start.adopted()
    result = adopted.with_gold(replace(adopted.gold, finished=())).merged()
    assert (result.gold.sentences, result.gold.spans, result.open) == (gold.sentences, gold.spans, [])


def test_decisions_survive_merging_sentences_elsewhere():
    done = finished()
    cut = ((0, done.review.sentences[1][1]), done.review.sentences[2])
    works = [replace(each, sentences=each.sentences[1:]) for each in done.review.annotations]
    gold = replace(done.gold, sentences=({}, NEITHER), remarks={1: done.gold.remarks[2]}, finished=())
    result = Adjudication(SCHEME, replace(done.review, sentences=cut, annotations=(*works, gold))).merged()
    assert (result.open, result.gold.spans, result.gold.sentences) == ([], done.gold.spans, (OPINION, NEITHER))


def substituted(value, kind, *pairs):
    text = msgspec.json.encode(value)
    for old, new in pairs:
        text = text.replace(f'"{old}"'.encode(), f'"{new}"'.encode())
    return msgspec.json.decode(text, type=kind)


def test_decisions_survive_pseudonyms_and_a_renamed_scheme():
    done = take_all(disputed(), "a")
    whole = replace(done.review, annotations=(*done.review.annotations, done.gold))
    assert Adjudication(SCHEME, substituted(whole, Review, ("a", "z"))).merged().open == []
    renaming = Renaming(SCHEME, RENAMES)
    change = SchemeChange(renaming, renaming.scheme())
    result = Adjudication(change.new, carried(change, whole)[0])
    assert (result.merged().gold, result.open, len(result.disputes)) == (result.gold, [], 3)


def test_releasable_gold_is_finished_or_a_lone_annotators():
    a, b = work("a", LABELS[0], A), work("b", LABELS[1], B)
    assert releasable(SCHEME, review(TEXT, a, b, disputed().gold)) is None
    assert releasable(SCHEME, review(TEXT, replace(a, finished=("sentence",)))) is None
    assert not is_unadjudicated(releasable(SCHEME, review(TEXT, a, b, finished().gold)))
    lone = releasable(SCHEME, review(TEXT, a, replace(b, withdrawn=True)))
    assert (lone.kind, is_unadjudicated(lone), content(lone.spans)) == ("gold", True, content(A))


def test_a_link_drawn_by_hand_goes_when_its_far_end_is_decided_to_be_of_another_type():
    fact = span(TEXT, "r", "polar_target", "room")
    start = take(merged(TEXT, [RUDE, ROOM], [RUDE, fact]), "a")
    rude, room = in_gold(start, "rude"), in_gold(start, "room")
    linked = edited(start, SpanChange(rude.id, replace(rude, links={"target": (room.id,)})))
    assert content(linked.decide(room.id, ["b"], "judge").gold.spans) == content([RUDE, fact])
