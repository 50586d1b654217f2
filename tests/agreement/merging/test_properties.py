"""What must hold of merging, on random work crowded enough to overlap, stack and refer in every way."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.choices import chosen, overturned
from agreement.merging.rules import Rule, undone
from corpus.edits import Label, LabelChange, ReviewChange, SpanChange, review_label
from corpus.problems import faults
from corpus.values import Span
from tests.agreement.merging import aspects
from tests.agreement.merging.cast import SCHEME, content, edited, joined, reworked, ruled, take_all, unannounced
from tests.examples import BAD_FACT, NEITHER, OPINION, review, work

TEXT = "The room was fine. It had no view."
WORDS = [token for token in review(TEXT).tokens if TEXT[token[0]] != "."]
many = settings(max_examples=200)


def random_spans(random):
    spans = []
    for number in range(random.randint(0, 8)):
        kind, first = random.choice([*SCHEME.spans, SCHEME.spans[0]]), random.randrange(len(WORDS))
        at = ((WORDS[first][0], WORDS[min(first + random.randint(0, 1), len(WORDS) - 1)][1]),)
        attrs = {each.name: random.choice(each.values[:2]) for each in kind.attributes if random.random() < 0.9}
        spans.append(Span(f"s{number}", kind.name, at, attrs))
    for position, span in enumerate(spans):
        links = {}
        for role in SCHEME.types[span.type].links:
            # References lead only to earlier spans, so that each annotator's own work has no cycle.
            ends = [each.id for each in (spans[:position] if role.reference else spans) if each.type in role.to]
            if ends and (not role.when or span.attrs.get("isReference") == "true"):
                links[role.name] = tuple(random.sample(ends, random.randint(0, 1 if role.single else len(ends))))
        spans[position] = replace(span, links={role: ids for role, ids in links.items() if ids})
    return spans


@st.composite
def studies(draw):
    """A review with its annotators' work, under the default scheme or an aspect-based one."""
    random = draw(st.randoms(use_true_random=True))
    if random.random() < 0.5:
        works = [aspects.random_work(name, random) for name in "abc"[: random.choice([2, 2, 3])]]
        if random.random() < 0.3:
            works[1] = replace(works[1], spans=works[0].spans[2:])
        return aspects.ASPECTS, review(aspects.TEXT, *works), random
    sets = [random_spans(random) for _ in range(random.choice([2, 2, 3]))]
    if random.random() < 0.5:
        # Near copies give disputes about details, which independent work seldom does.
        sets[1] = [
            replace(span, links={}, at=((span.start, span.end - random.randint(0, 1)),))
            if random.random() < 0.3
            else span
            for span in sets[0]
        ]
    labels = [OPINION, OPINION, BAD_FACT, NEITHER]
    works = [work(name, random.choices(labels, k=2), spans) for name, spans in zip("abc", sets, strict=False)]
    return SCHEME, review(TEXT, *works), random


def merged(study, majority=False):
    return Adjudication(study[0], study[1]).merged(majority)


def other_spans(adjudication, random):
    return tuple(random_spans(random)) if adjudication.scheme is SCHEME else aspects.random_work("", random).spans


def said(work):
    """What a set says. Opinions may share an implicit aspect or have one each."""
    spans = [span for span in work.spans if not (span.is_implicit and span.type == "aspect")]
    whole = [each for each in content(work.spans) if each[:2] in {(span.type, span.at) for span in spans}]
    return work.review, work.sentences, whole


def random_decision(adjudication, random):
    point = random.choice(adjudication.disputes)
    most = len(point.voters) if adjudication.allows_several(point) else 1
    return adjudication.decide(point.key, random.sample(point.voters, random.randint(0, most)), "judge")


def random_edit(adjudication, random):
    scheme, gold = adjudication.scheme, adjudication.gold
    if scheme.review and random.random() < 0.3:
        name, value = random.choice(list(aspects.random_answers(scheme.review, random).items()))
        answers = random.choice([gold.review | {name: value}, {k: v for k, v in gold.review.items() if k != name}])
        return edited(adjudication, ReviewChange(replace(review_label(gold), attrs=answers)))
    if not gold.spans or random.random() < 0.2:
        label = aspects.random_answers(scheme.sentence, random) if scheme.review else random.choice([OPINION, NEITHER])
        return edited(adjudication, LabelChange(random.randrange(2), Label(label)))
    span, word = random.choice(gold.spans), random.choice(adjudication.review.tokens)
    after = random.choice([None, replace(span, at=(word,)), replace(span, links={})])
    return edited(adjudication, SpanChange(span.id, after))


def partly_adjudicated(study):
    random = study[2]
    result = merged(study, majority=random.random() < 0.3)
    for _ in range(random.randint(1, 6)):
        deciding = result.disputes and random.random() < 0.8
        result = random_decision(result, random).merged() if deciding else random_edit(result, random)
    return result


def random_rule(adjudication, random):
    kind = random.choice(adjudication.open).kind
    takes = ["neither", "annotator", "annotator", "all", *(["shorter", "longer"] if kind == "boundary" else [])]
    return Rule(kind, random.choice(takes), random.choice("ab"))


def random_change_of_work(adjudication, random):
    """Someone is withdrawn, restored or added, takes over another's answers, or changes their own."""
    works, move = adjudication.review.annotators, random.random()
    one, other = random.choice(works), random.choice(works)
    if move < 0.4:
        return reworked(adjudication, one.by, withdrawn=not one.withdrawn)
    if move < 0.55:
        return joined(adjudication, replace(other, by=f"new {len(works)}", withdrawn=False))
    if move < 0.7:
        return reworked(adjudication, one.by, sentences=other.sentences, review=other.review)
    return reworked(adjudication, one.by, spans=other.spans if move < 0.9 else other_spans(adjudication, random))


def unordered(gold):
    return replace(gold, spans=tuple(sorted(gold.spans, key=lambda span: span.id)))


def assert_sound(adjudication):
    spans = adjudication.gold.spans
    ids = {span.id for span in spans}
    assert len(ids) == len(spans)
    for span in spans:
        for ends in span.links.values():
            assert ends and set(ends) <= ids and len(set(ends)) == len(ends)
    assert faults(adjudication.scheme, adjudication.review, adjudication.gold) == []


@many
@given(studies())
def test_identical_work_gives_that_work_and_no_dispute(study):
    scheme, whole, _ = study
    works = tuple(replace(whole.annotations[0], by=each.by) for each in whole.annotations)
    result = Adjudication(scheme, replace(whole, annotations=works)).merged()
    assert result.disputes == []
    assert said(result.gold) == said(works[0])


@many
@given(studies())
def test_always_taking_one_annotator_gives_their_work(study):
    _, whole, random = study
    result, favourite = merged(study), random.choice(whole.annotations)
    while result.open:
        result = result.decide(random.choice(result.open).key, [favourite.by], "judge")
    assert said(result.gold) == said(favourite)


@many
@given(studies())
def test_no_sequence_of_decisions_leaves_a_dangling_or_duplicate_link(study):
    random = study[2]
    result = merged(study, majority=random.random() < 0.3)
    for _ in range(15):
        assert_sound(result)
        if result.disputes:
            result = random_decision(result, random)


@many
@given(studies())
def test_gold_stays_sound_through_hand_edits_and_reworking(study):
    result, random = merged(study), study[2]
    for _ in range(15):
        move = random.random()
        if move < 0.1:
            result = reworked(result, "b", spans=other_spans(result, random))
        elif move < 0.4 and result.gold.spans:
            result = random_edit(result, random)
        elif result.disputes:
            result = random_decision(result, random)
        assert_sound(result)


@given(studies())
def test_merging_again_changes_nothing(study):
    for result in (merged(study), take_all(merged(study), "b")):
        assert Adjudication(result.scheme, result.review, result.gold).merged().gold == result.gold


@many
@given(studies())
def test_a_rule_changes_no_choice_and_undoing_it_gives_gold_as_it_was(study):
    start = partly_adjudicated(study)
    if start.open:
        after = ruled(start, random_rule(start, study[2])).merged()
        assert_sound(after)
        assert overturned(chosen(start), after) == []
        assert unordered(undone(after, "run").gold) == unordered(start.gold)


@many
@given(studies())
def test_undoing_a_rule_leaves_later_choices_or_opens_their_dispute(study):
    result, random = partly_adjudicated(study), study[2]
    if result.open:
        result = ruled(result, random_rule(result, random)).merged()
        result = random_edit(random_decision(result, random), random)
        after = undone(result, "run")
        assert_sound(after)
        assert unannounced(chosen(result), after) == []


@many
@given(studies())
def test_withdrawing_an_annotator_changes_no_choice_unannounced_and_restoring_them_brings_all_back(study):
    start = partly_adjudicated(study)
    name = study[2].choice(start.review.annotators).by
    without = reworked(start, name, withdrawn=True)
    assert_sound(without)
    assert unannounced(chosen(start), without) == []
    assert overturned(chosen(start), reworked(without, name, withdrawn=False)) == []


@many
@given(studies())
def test_no_change_of_annotators_or_work_changes_a_choice_unannounced(study):
    result, random = partly_adjudicated(study), study[2]
    for _ in range(4):
        choices, result = chosen(result), random_change_of_work(result, random)
        assert_sound(result)
        assert unannounced(choices, result) == []
        assert Adjudication(result.scheme, result.review, result.gold).merged().gold == result.gold
        if result.open:
            result = random_decision(result, random).merged()
