from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from benchmarks import corpora
from corpus import edits
from corpus.errors import Refusal
from corpus.evaluation import evaluations
from corpus.problems import faults, problems
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import check, default_scheme
from corpus.scheme.deletions import without
from corpus.scheme.misfits import Misfits
from corpus.scheme.places import Place
from corpus.scheme.renames import Rename, Renaming
from tests.annotator.schemes.leading import RENAMES

OLD = default_scheme()
PLACES = [each.place for each in RENAMES]
MAPPINGS = [Rename(**asdict(place), to=to) for place in PLACES for to in place.siblings(OLD) if to != place.name]
REVIEWS = list(corpora.paired(4, seed=3))


@given(st.lists(st.sampled_from(RENAMES), unique=True), st.sampled_from(REVIEWS))
def test_renaming_changes_no_problem_no_evaluation_and_no_key(renames, before):
    renaming = Renaming(OLD, renames)
    change = SchemeChange(renaming, renaming.scheme())
    check(change.new)

    def meaning(scheme, review):
        sides, work = (scheme.evaluation.positive, scheme.evaluation.negative), review.annotations[1]
        said = [
            (sides.index(e.polarity), (e.strength or "").rstrip("′"), len(e.targets)) for e in evaluations(scheme, work)
        ]
        return said, [(each.code, each.span) for each in problems(scheme, review, work)], len(scheme.shortcuts)

    assert meaning(change.new, change.review(before)) == meaning(OLD, before)
    assert change.misfits.possible() == []


@st.composite
def harmful_changes(draw):
    """A renaming with mappings, and then deletions."""
    renaming = Renaming(OLD, draw(st.lists(st.sampled_from(MAPPINGS), max_size=2)))
    new = without(renaming.scheme(), draw(st.lists(st.sampled_from(PLACES), max_size=2)))
    try:
        check(new)
    except Refusal:
        assume(False)
    return renaming, new


@settings(max_examples=150)
@given(harmful_changes(), st.sampled_from(REVIEWS))
def test_every_misfit_is_foreseen_and_dropping_them_leaves_no_new_fault(harmful, before):
    renaming, new = harmful
    misfits = Misfits(renaming, new)
    found = misfits.in_sets(before.annotations)
    assert {each.place for each in found} <= {each.place for each in misfits.possible()}
    after = SchemeChange(renaming, new, [each.place for each in found]).review(before)
    for was, now in zip(before.annotations, after.annotations, strict=True):
        assert len(faults(new, after, now)) <= len(faults(OLD, before, was))
    if not found:
        assert [len(work.spans) for work in after.annotations] == [len(work.spans) for work in before.annotations]


@given(harmful_changes(), st.sampled_from(REVIEWS))
def test_an_edit_that_is_carried_over_leads_where_it_led(harmful, review):
    change = SchemeChange(*harmful, [each.place for each in Misfits(*harmful).possible()])
    work = review.annotations[0]
    empty = replace(work, sentences=({},) * len(work.sentences), spans=())
    batch = change.edit(edits.difference(empty, work), {})
    assert edits.apply(change.new, review, empty, batch, restoring=True) == change.review(review).annotations[0]


def test_what_is_not_dropped_is_kept_whole():
    change = SchemeChange(Renaming(OLD, []), without(OLD, [Place("target")]))
    assert change.review(REVIEWS[0]) == REVIEWS[0]
