import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus import edits
from corpus.evaluation import evaluations
from corpus.scheme import definition as schemes
from corpus.scheme.templates import template
from corpus.suggestions.builtin import BuiltIn
from corpus.suggestions.interface import Course, Query
from corpus.suggestions.lessons import lessons_in
from corpus.suggestions.passages import MAX_WORDS, of_sentences
from tests.examples import BAD_FACT, NEITHER, OPINION, review, span, work

SCHEME = schemes.default_scheme()


def trained(taught=(), scheme=SCHEME):
    return BuiltIn().train(Course(scheme, taught))


UNTRAINED = trained()


def suggested(text, label=OPINION, model=UNTRAINED):
    made = review(text)
    return next(model.predict([Query(made, [label] * len(made.sentences))]))


def readings(text, **options):
    return [
        (each.span.words(text), each.polarity, each.strength, [target.words(text) for target in each.targets])
        for each in evaluations(SCHEME, suggested(text, **options))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The room was superb.", [("superb", "positive", "strong", ["room"])]),
        ("The staff were very rude.", [("rude", "negative", "strong", ["staff"])]),
        ("The battery life isn't good.", [("good", "negative", "average", ["battery life"])]),
        ("😍 I love this speaker!", [("love", "positive", "strong", ["speaker"])]),
        (
            "Great location, but the breakfast was bland.",
            [("Great", "positive", "strong", ["location"]), ("bland", "negative", "average", ["breakfast"])],
        ),
    ],
)
def test_the_lexicon_alone_gives_opinions_with_modifiers_and_targets(text, expected):
    assert readings(text) == expected


def test_labels_are_taken_as_given():
    assert suggested("The room was great.", NEITHER).spans == ()
    assert suggested("The room was great.", NEITHER).sentences == (NEITHER,)
    assert suggested("We came on a Monday.", {}).spans == ()
    assert len(readings("The room was great.", label={})) == 1


def lessons(count, text, label, *spans):
    return [(made := review(text, work("a", [label], spans), id=str(n)), made.annotations[0]) for n in range(count)]


def test_it_learns_a_word_that_the_lexicon_calls_objective():
    text = "The nice man said the walls are cardboard."
    opinion = span(text, "o", "opinionexpression", "cardboard", {"target": ["t"]}, polarity="negative")
    model = trained(lessons(10, text, OPINION, opinion, span(text, "t", "target", "walls")))
    assert readings("The doors are cardboard.", model=model) == [("cardboard", "negative", "average", ["doors"])]


def test_a_sentence_that_the_gate_left_shut_teaches_nothing_against_its_words():
    model = trained(lessons(30, "The room was great.", OPINION))
    assert model.classifiers.spans == UNTRAINED.classifiers.spans


def test_polar_targets_are_suggested_once_there_are_examples():
    text = "The lift stopped twice."
    fact = span(text, "f", "polar_target", "lift", polar_target_polarity="negative")
    assert suggested(text, BAD_FACT, trained(lessons(5, text, BAD_FACT, fact))).spans == ()
    model = trained(lessons(20, text, BAD_FACT, fact))
    assert suggested(text, NEITHER, model).spans == ()
    [found] = suggested(text, BAD_FACT, model).spans
    assert (found.type, found.at, found.attrs) == (fact.type, fact.at, fact.attrs)


def test_opinions_teach_what_polar_facts_are_about():
    text, other = "The lift stopped twice.", "On Monday the sauna was great."
    fact = span(text, "f", "polar_target", "lift", polar_target_polarity="negative")
    opinion = span(other, "o", "opinionexpression", "great", {"target": ["t"]}, polarity="positive")
    opinions = lessons(20, other, OPINION, opinion, span(other, "t", "target", "sauna"))
    unseen = "On Monday the sauna closed."
    assert suggested(unseen, BAD_FACT, trained(opinions)).spans == ()
    [found] = suggested(unseen, BAD_FACT, trained([*opinions, *lessons(1, text, BAD_FACT, fact)])).spans
    assert (found.type, found.words(unseen)) == ("polar_target", "sauna")


def test_a_pronoun_is_a_target_only_where_it_can_have_an_antecedent():
    text = "It was superb."
    assert readings(text) == [("superb", "positive", "strong", ["It"])]
    found = suggested(text, {}, trained(scheme=template("aste").scheme))
    assert [each.words(text) for each in found.spans] == ["superb"]


def test_no_span_ends_in_punctuation():
    text = "The nice man said the walls are cardboard!"
    model = trained(lessons(10, text, OPINION, span(text, "o", "opinionexpression", "cardboard!")))
    assert [words for words, *_ in readings("The doors are cardboard!", model=model)] == ["cardboard"]


def test_a_foreign_scheme_is_learnt_from_nothing():
    scheme = schemes.from_data({"spans": [{"name": "dish", "attributes": [{"name": "hot", "values": ["y", "n"]}]}]})
    text = "We had soup for lunch."
    assert suggested(text, {}, trained(scheme=scheme)).spans == ()
    model = trained(lessons(25, text, {}, span(text, "d", "dish", "soup", hot="y")), scheme)
    [found] = suggested("They had soup.", {}, model).spans
    assert (found.type, found.at, found.attrs) == ("dish", ((9, 13),), {"hot": "y"})


def test_lessons_are_finished_gold_or_else_a_finished_annotator():
    a, b, gold = work("a", finished=["sentence"]), work("b"), work("gold", kind="gold")
    reviews = [
        review("One.", a, b, gold),
        review("Two.", a, b, replace(gold, finished=())),
        review("Three.", replace(b, withdrawn=True), work("suggester", kind="suggestion"), work("c", finished=[])),
        review("Four.", b, excluded=True),
        review("Five.", b, training=True),
    ]
    assert [(each.text, by.by) for each, by in lessons_in(reviews)] == [("One.", "gold"), ("Two.", "b")]
    assert [by.by for _, by in lessons_in(reviews, "a")] == ["a", "a"]


WORDS = ["not", "very", "good", "awful", "room", "the", "is", "it", "Hotel", ",", ".", "\n", "😍", "don't", "好", "'s"]


@given(st.lists(st.sampled_from(WORDS), max_size=40), st.sampled_from([OPINION, BAD_FACT, {}]))
def test_every_suggestion_can_be_saved(words, label):
    made = review(" ".join([*words, "end"]), work("a"))
    found = suggested(made.text, label)
    changes = edits.difference(made.annotations[0], found)
    assert edits.apply(SCHEME, made, made.annotations[0], changes).spans == found.spans
    assert {edge for each in found.spans for edge in each.at[0]} <= {edge for token in made.tokens for edge in token}


def test_a_very_long_sentence_is_read_in_parts_that_leave_out_no_word():
    found = suggested("good room " * 500)
    assert len([each for each in found.spans if each.type == "opinionexpression"]) == 500
    assert max(len(each.words) for each in of_sentences(review("good room " * 500), spaced=False)) == 1 + MAX_WORDS


def test_it_reads_no_review_ahead():
    queries = (Query(review("The room was great.")) for _ in range(2))
    next(UNTRAINED.predict(queries))
    assert len(list(queries)) == 1
