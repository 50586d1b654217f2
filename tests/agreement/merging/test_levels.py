"""Disputes about a review's labels, lists of values and implicit spans."""

import pytest
from msgspec.structs import replace

from agreement.merging import Adjudication, descriptions
from agreement.merging.origins import review_origin
from agreement.merging.rules import Rule, undone
from agreement.merging.scheme_changes import carried
from corpus import edits
from corpus.edits import Label, ReviewChange, SpanChange
from corpus.errors import Refusal
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import REVIEW
from corpus.scheme.renames import Rename, Renaming
from corpus.values import Span
from tests.agreement.merging.aspects import ASPECTS, FOOD, PRICE, SERVICE, merging, place, quad, rated
from tests.agreement.merging.cast import SCHEME, edited, in_gold, joined, kinds, reworked, ruled, take, take_all


def relabelled(adjudication, **answers):
    label = edits.review_label(adjudication.gold)
    return edited(adjudication, ReviewChange(replace(label, attrs=label.attrs | answers)))


def categories(adjudication):
    return sorted(span.attrs.get("category", "") for span in adjudication.gold.spans if span.type == "opinion")


def test_a_reviews_labels_are_disputed_one_by_one():
    start = merging(rated("a", spam="no"), rated("b", rating="3", spam="no"))
    assert (kinds(start), start.gold.review) == (["review label"], {"spam": "no"})
    assert review_origin(start.gold).source == "agreed"
    assert descriptions.version(start.collation, start.open[0], "b") == "rating: 3"
    result = take(start, "b", reason="Five stars")
    assert (result.open, result.gold.review) == ([], {"rating": "3", "spam": "no"})
    assert (review_origin(result.gold).source, review_origin(result.gold).reason) == ("decision", "Five stars")
    with pytest.raises(Refusal, match="only one"):
        take(start, "a", "b")


def test_writing_one_label_leaves_the_others_to_merging():
    start = merging(rated("a", spam="no"), rated("b", rating="3", spam="yes"))
    written = relabelled(start, rating="2")
    assert [point.attrs for point in written.open] == [("spam",)]
    result = take(written, "b")
    assert result.gold.review == {"rating": "2", "spam": "yes"}
    assert review_origin(result.gold).attributes == ("rating",)
    assert result.decide("review rating", ["a"], "judge").gold.review == {"rating": "1", "spam": "yes"}
    assert edited(written, *edits.inverse(edits.difference(start.gold, written.gold))).gold == start.gold


def test_a_newcomer_can_dispute_a_label_beside_a_written_one():
    written = relabelled(merging(rated("a", spam="no"), rated("b", spam="no")), rating="2")
    result = joined(written, rated("c", spam="yes"))
    assert ([point.attrs for point in result.open], result.gold.review) == ([("spam",)], {"rating": "2"})


def test_an_optional_label_that_was_cleared_stays_cleared():
    start = merging(rated("a", spam="no"), rated("b", spam="no"))
    assert edited(start, ReviewChange(Label({"rating": "1"}))).gold.review == {"rating": "1"}


LEVELS = {
    "review label": (lambda name, values: rated(name, topics=values), lambda gold: gold.review.get("topics")),
    "sentence label": (
        lambda name, values: rated(name, sentences=[{"about": values}, {}]),
        lambda gold: gold.sentences[0].get("about"),
    ),
    "attribute": (
        lambda name, values: rated(name, quad("q", "soup", "cold", tone=values)),
        lambda gold: next(span.attrs.get("tone") for span in gold.spans if span.attrs),
    ),
}


@pytest.mark.parametrize("kind", LEVELS)
def test_lists_of_values_merge_value_by_value(kind):
    answering, held = LEVELS[kind]
    x, y, z = ("anger", "irony", "regret") if kind == "attribute" else ("food", "price", "staff")
    a, b, c, d = answering("a", (x, y)), answering("b", (x, z)), answering("c", (y,)), answering("d", (x,))
    start = merging(a, b)
    assert (kinds(start), held(start.gold)) == ([kind], (x,))
    assert [held(take(start, *names).gold) for names in ("ab", "b", "")] == [(x, y, z), (x, z), (x,)]
    Rule(kind, "all").check(ASPECTS)
    by_rule = ruled(start, Rule(kind, "all"))
    assert (held(by_rule.gold), undone(by_rule, "run").gold) == ((x, y, z), start.gold)
    three, tied = merging(a, b, c, majority=True), merging(a, b, c, d, majority=True)
    assert (kinds(three), held(three.gold)) == ([], (x, y))
    assert (kinds(tied), held(tied.gold)) == ([kind], (x,))
    with pytest.raises(Refusal, match="only one version"):
        Rule(kind, "all").check(SCHEME)


def test_lists_with_contradicting_answers_below_them_cannot_be_joined():
    a, b = rated("a", topics=("food",), dish="soup"), rated("b", topics=("food", "price"), dish="fish")
    start = merging(a, b)
    assert (start.gold.review["topics"], start.allows_several(start.open[0])) == (("food",), False)
    both = take(merging(a, rated("b", topics=("staff",))), "a", "b")
    assert both.gold.review == {"rating": "1", "topics": ("food", "staff"), "dish": "soup"}


@pytest.mark.parametrize("opinion", [0, "cold"])
def test_stacked_opinions_are_paired_by_their_values(opinion):
    food, price = quad("x", "soup", opinion), quad("y", "soup", opinion, PRICE)
    assert merging(rated("a", food, price), rated("b", price, food)).disputes == []
    start = merging(rated("a", food, price), rated("b", price))
    assert (kinds(start), categories(start)) == (["only one annotator"], [PRICE])
    assert descriptions.version(start.collation, start.open[0], "a").endswith(f"negative, {FOOD}")
    assert categories(take_all(start, "a")) == [PRICE, FOOD]


def test_opinions_may_share_an_implicit_aspect_or_have_one_each():
    food, price = quad("x", 0, "cold"), quad("y", 0, 0, PRICE)
    shared = [replace(price[0], links=food[0].links)]
    result = merging(rated("a", food, price), rated("b", food, shared))
    assert (result.disputes, len(result.gold.spans)) == ([], 3)


def test_an_implicit_opinion_is_not_a_version_of_an_implicit_aspect():
    assert "type" not in kinds(merging(rated("a", quad("x", 0, "cold")), rated("b", quad("x", "soup", 0))))


def test_decisions_on_implicit_spans_are_found_again():
    food, price, service = quad("x", 0, 0), quad("y", 0, 0, PRICE), quad("z", 0, 0, SERVICE)
    start = merging(rated("a", food, price, service), rated("b", service))
    first, second = start.open
    decided = start.decide(first.key, ["a"], "judge").decide(second.key, ["b"], "judge")
    result = joined(decided, rated("c", service, price, food))
    assert (result.open, categories(result)) == ([], categories(decided))
    assert categories(take_all(reworked(decided, "a", spans=tuple(service)), "a")) == categories(decided)


def test_deleting_one_implicit_opinion_says_nothing_against_another():
    food, price = quad("x", 0, 0), quad("y", 0, 0, PRICE)
    start = merging(rated("a", food, price), rated("b", food, price))
    deleted = edited(start, SpanChange(next(s.id for s in start.gold.spans if s.attrs.get("category") == FOOD), None))
    result = joined(deleted, rated("c", price, food))
    assert (result.open, categories(result)) == ([], [PRICE])


def test_an_implicit_opinion_drawn_by_hand_is_not_taken_for_one_with_other_values():
    start = merging(rated("a", quad("x", "soup", 0)), rated("b"))
    drawn = Span("own", "opinion", place(0), {"polarity": "negative", "category": SERVICE})
    assert categories(take_all(edited(start, SpanChange("own", drawn)), "a")) == [FOOD, SERVICE]


def test_a_span_moved_to_other_words_does_not_return_with_a_newcomer():
    food = quad("x", "soup", "cold")
    start = merging(rated("a", food), rated("b", food))
    aspect = in_gold(start, "soup")
    result = joined(edited(start, SpanChange(aspect.id, replace(aspect, at=place("hour")))), rated("c", food))
    assert sorted(span.at for span in result.gold.spans) == [place("cold"), place("hour")]
    assert in_gold(result, "cold").links == {"target": (aspect.id,)}


def test_decided_and_written_labels_follow_a_rename():
    start = merging(rated("a", spam="no", topics=("food",)), rated("b", rating="3", spam="no", topics=("staff",)))
    before = take(relabelled(start, rating="2"), "a", "b")
    names = [Rename(REVIEW, "rating", to="stars"), Rename(REVIEW, "topics", to="themes")]
    renaming = Renaming(ASPECTS, [*names, Rename(REVIEW, "topics", value="food", to="taste")])
    change = SchemeChange(renaming, renaming.scheme())
    after = Adjudication(change.new, carried(change, before.review.with_work(before.gold))[0])
    assert (after.open, after.merged().gold) == ([], after.gold)
    assert after.gold.review == {"stars": "2", "spam": "no", "themes": ("staff", "taste")}
    assert review_origin(after.gold).attributes == ("stars",)


def test_a_decided_implicit_opinion_stays_when_an_older_one_takes_its_place_and_settles_its_dispute():
    def said(key, category, tone, polarity="negative"):
        return tuple(quad(key, 0, 0, category, polarity, tone=(tone,)))

    start = merging(rated("a", said("o", FOOD, "regret")), rated("b", said("p", FOOD, "regret", "positive")))
    works = rated("a", said("o", PRICE, "anger")), rated("b", said("q", PRICE, "irony"))
    changed = Adjudication(ASPECTS, replace(start.review, annotations=works), take(start, "a").gold).merged()
    decided = take_all(changed, "a")
    assert categories(decided) == [PRICE, FOOD]
    # With its first id back, b's opinion makes the mention from which the one on food had come.
    result = reworked(decided, "b", spans=said("p", PRICE, "regret"))
    assert (categories(result), result.open) == ([PRICE, FOOD], [])


def test_two_decisions_that_meet_on_one_point_and_differ_reopen_it():
    ironic, angry = {"tone": ("irony",)}, {"tone": ("anger",)}
    a = rated("a", quad("o", 0, 0, FOOD, **ironic), quad("p", 0, 0, FOOD, **angry))
    b = rated("b", quad("o", 0, 0, PRICE, **ironic), quad("p", 0, 0, PRICE, **angry))
    decided = take(take(merging(a, b), "a"), "b")
    works = rated("a", quad("q", 0, 0, FOOD)), rated("b", quad("q", 0, 0, PRICE))
    result = Adjudication(ASPECTS, replace(decided.review, annotations=works), decided.gold).merged()
    assert (kinds(result), len(result.reopened)) == (["attribute"], 1)
