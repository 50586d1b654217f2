"""Changes of scheme that touch review labels, many-valued attributes, definitions and implicit spans."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from corpus import edits
from corpus.errors import Refusal
from corpus.evaluation import quads
from corpus.problems import faults
from corpus.scheme.attributes import Attribute, tidied, visible
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import REVIEW, Role, Scheme, Shortcut, SpanType, check
from corpus.scheme.deletions import pruned, without
from corpus.scheme.misfits import Misfit, Misfits, Reason
from corpus.scheme.places import Place
from corpus.scheme.renames import Rename, Renaming
from corpus.scheme.templates import template
from corpus.values import Review, Span, Work
from tests.annotator.schemes.leading import every_rename

ASKED = (
    Attribute("topics", ("a", "b", "c"), many=True, definitions={"a": "First"}),
    Attribute("main", ("a", "b")),
    Attribute("why", ("x", "y"), when={"topics": ("a", "b")}),
)
LINK = Role("target", ("aspect",), when={"topics": ("a", "c")})
OLD = Scheme(
    review=ASKED,
    sentence=ASKED,
    spans=(SpanType("opinion", attributes=ASKED, links=(LINK,), implicit=True), SpanType("aspect", implicit=True)),
    shortcuts=(Shortcut("1", "Both", REVIEW, {"topics": ("a", "b")}), Shortcut("t", "None", "aspect", implicit=True)),
)
RENAMES = list(every_rename(OLD))
PLACES = [each.place for each in RENAMES]
MAPPINGS = [Rename(**asdict(place), to=to) for place in PLACES for to in place.siblings(OLD) if to != place.name]
WORDS, NO_WORDS = ((0, 4),), ((0, 0),)


def reviewed(**fields):
    work = Work("a", **{"sentences": ({},), **fields})
    return Review(text="Good.", sentences=((0, 5),), annotations=(work,))


def flipped(scheme, places):
    """With `many` turned over in these attributes, and `implicit` off in these types."""
    spans = tuple(replace(kind, implicit=Place(kind.name) not in places) for kind in scheme.spans)
    scheme = replace(scheme, spans=spans).with_attributes(
        lambda owner, own: [replace(each, many=each.many != (Place(owner, each.name) in places)) for each in own]
    )
    return pruned(scheme)


@st.composite
def answers(draw):
    topics = tuple(draw(st.sets(st.sampled_from("abc"))))
    given = {"topics": topics, "main": draw(st.sampled_from("ab")), "why": draw(st.sampled_from("xy"))}
    return visible(ASKED, tidied(given))


@st.composite
def reviews(draw):
    attrs, places = draw(answers()), st.sampled_from([WORDS, NO_WORDS])
    links = {"target": ("t",)} if {"a", "c"} & set(attrs.get("topics", ())) else {}
    spans = Span("o", "opinion", draw(places), attrs, links), Span("t", "aspect", draw(places))
    return reviewed(review=draw(answers()), sentences=(draw(answers()),), spans=spans)


@st.composite
def changes(draw):
    renaming = Renaming(OLD, draw(st.lists(st.sampled_from(RENAMES + MAPPINGS), max_size=2)))
    new = without(renaming.scheme(), draw(st.lists(st.sampled_from(PLACES), max_size=2)))
    new = flipped(new, draw(st.sets(st.sampled_from([place for place in PLACES if not place.value]))))
    try:
        check(new)
    except Refusal:
        assume(False)
    return renaming, new


@settings(max_examples=150)
@given(changes(), reviews())
def test_every_misfit_is_foreseen_and_dropping_them_leaves_tidy_work_with_no_fault(proposed, before):
    misfits, new = Misfits(*proposed), proposed[1]
    found = [each.place for each in misfits.in_sets(before.annotations)]
    assert set(found) <= {each.place for each in misfits.possible()}
    change = SchemeChange(*proposed, found)
    after = change.review(before)
    work = after.annotations[0]
    assert faults(new, after, work) == []
    assert work.review == tidied(work.review, new.review)
    empty = Work("a", sentences=({},))
    batch = change.edit(edits.difference(empty, before.annotations[0]), {})
    assert edits.apply(new, after, empty, batch, restoring=True) == work


@given(reviews())
def test_one_choice_becomes_many_and_comes_back_unharmed(before):
    many = flipped(OLD, [Place(owner, "main") for owner in OLD.owners])
    there, back = SchemeChange(Renaming(OLD, []), many), SchemeChange(Renaming(many, []), OLD)
    between = there.review(before)
    assert between.annotations[0].review["main"] == (before.annotations[0].review["main"],)
    assert not there.misfits.possible()
    assert not back.misfits.in_sets(between.annotations)
    assert back.review(between) == before


def test_dropping_or_mapping_one_of_many_values_keeps_the_others():
    before, place = reviewed(review={"topics": ("a", "b", "c")}), Place(REVIEW, "topics", "a")
    dropping = SchemeChange(Renaming(OLD, []), without(OLD, [place]), [place])
    mapping = Renaming(OLD, [Rename(**asdict(place), to="c")])
    for change in dropping, SchemeChange(mapping, mapping.scheme()):
        assert change.review(before).annotations[0].review == {"topics": ("b", "c")}
        assert change.new.review[0].definitions == {}
        assert [key.key for key in change.new.shortcuts] == ["t"]


def test_what_depends_on_a_dropped_list_goes_with_it_even_if_another_answer_was_to_join_it():
    renaming = Renaming(OLD, [Rename(REVIEW, "main", to="topics")])
    places = [Place(REVIEW, "topics"), Place(REVIEW, "main")]
    change = SchemeChange(renaming, flipped(renaming.scheme(), places), places)
    before = reviewed(review={"topics": ("a", "b"), "main": "a", "why": "x"})
    assert change.review(before).annotations[0].review == {}


def test_only_the_implicit_spans_go_when_a_type_needs_words():
    opinion = Span("o", "opinion", WORDS, {"topics": ("a",)}, {"target": ("i", "w")})
    before = reviewed(spans=(opinion, Span("i", "aspect", NO_WORDS), Span("w", "aspect", WORDS)))
    change = SchemeChange(Renaming(OLD, []), flipped(OLD, [Place("aspect")]), [Place("aspect")])
    assert change.misfits.in_sets(before.annotations) == [Misfit(Place("aspect"), Reason.IMPLICIT)]
    assert [(span.id, span.links) for span in change.review(before).annotations[0].spans] == [
        ("o", {"target": ("w",)}),
        ("w", {}),
    ]
    (carried,) = change.edit([edits.SpanChange("o", None, opinion)], {s.id: s for s in before.annotations[0].spans})
    assert carried.before.links == {"target": ("w",)}


def test_definitions_and_the_rule_follow_a_rename():
    old = template("semeval16").scheme
    renames = [
        Rename("target", "category", to="kind"),
        Rename("target", "category", "SERVICE#GENERAL", to="STAFF#GENERAL"),
        Rename("target", "polarity", "positive", to="good"),
    ]
    renaming = Renaming(old, renames)
    change = SchemeChange(renaming, renaming.scheme())
    was, now = (scheme.spans[0].attributes[1].definitions for scheme in (old, change.new))
    assert now == {name.replace("SERVICE", "STAFF"): text for name, text in was.items()}
    assert change.new.evaluation.positive == "good"
    span = Span("t", "target", WORDS, {"polarity": "positive", "category": "SERVICE#GENERAL"})
    after = change.review(reviewed(spans=(span,)))
    assert [quad[3:] for quad, _ in quads(change.new, after, after.annotations[0])] == [("good", "STAFF#GENERAL")]


def test_a_new_definition_touches_no_review():
    new = OLD.with_attributes(lambda owner, own: [replace(each, title="T", definitions={}) for each in own])
    assert not SchemeChange(Renaming(OLD, []), new).touches_reviews
