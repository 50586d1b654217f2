"""What SemEval's scorer, MMAX2 and INCEpTION demand of a file."""

import io
import json
import zipfile
from itertools import pairwise

import cassis
import pytest
from hypothesis import given

from corpus.formats import reader, writer
from corpus.formats.inception.layers import SENTENCE, TOKEN
from corpus.scheme.definition import default_scheme
from corpus.structure import complete
from corpus.values import Corpus, Review, Span, Work
from tests.corpus.formats.test_round_trips import comparable, corpora, through, written

GOOD = {"polarity": "positive", "strength": "average"}
# The second sentence starts inside the first, and “PS:” and “ever” are in none.
RAGGED = {"text": "Fine bed, soft sheets. PS: best tea ever", "sentences": ((0, 14), (10, 22), (27, 35))}


def gold(text, words, **fields):
    at = ((text.index(words), text.index(words) + len(words)),)
    work = Work("gold", "gold", ("sentence", "expression"), spans=(Span("o", "opinionexpression", at, GOOD),))
    return complete(Review(**{"id": "r", "text": text, "annotations": (work,)} | fields))


def semeval(*reviews):
    return json.loads(written(Corpus(default_scheme(), reviews), "semeval"))


def is_between_spaces(text, offsets):
    start, end = map(int, offsets.split(":"))
    return f" {text} "[start] == f" {text} "[end + 1] == " "


@pytest.mark.parametrize(
    ("text", "spaced"),
    [
        ("The tea is superb, and it's hot.", "The tea is superb , and it's hot."),
        ("The tea (superb) is hot.", "The tea ( superb ) is hot."),
        ("The tea is superb and hot.", "The tea is superb and hot."),
        ("Tea:\tsuperb", "Tea:\t superb"),
    ],
)
def test_semeval_text_gains_a_space_only_where_a_span_needs_one(text, spaced):
    (sentence,) = semeval(gold(text, "superb"))
    start = spaced.index("superb")
    assert sentence["text"] == spaced
    assert sentence["opinions"][0]["Polar_expression"] == [["superb"], [f"{start}:{start + 6}"]]


@given(corpora([default_scheme()], ["gold"]))
def test_every_semeval_offset_is_one_that_the_scorer_can_read(corpus):
    for sentence in json.loads(written(corpus, "semeval")):
        parts = [opinion[name] for opinion in sentence["opinions"] for name in ("Source", "Target", "Polar_expression")]
        assert all(is_between_spaces(sentence["text"], each) for _, offsets in parts for each in offsets)


def test_a_file_that_came_from_semeval_goes_out_unchanged(read):
    opinion = {"Source": [[], []], "Target": [["tea"], ["7:10"]], "Polar_expression": [["Superb"], ["0:6"]]}
    given = [
        {
            "sent_id": "r-1",
            "text": "Superb tea!",
            "opinions": [opinion | {"Polarity": "Positive", "Intensity": "Strong"}],
        }
    ]
    found = read({"a.json": json.dumps(given)})
    assert json.loads(written(Corpus(found.scheme, found.reviews), "semeval")) == given


def test_semeval_has_each_word_once_and_says_how():
    out = io.BytesIO()
    findings = writer.write(Corpus(default_scheme(), [gold(words="ever", **RAGGED)]), out, "semeval")
    sentences = json.loads(out.getvalue())
    assert [each["text"] for each in sentences] == ["Fine bed, soft sheets.", "PS:", "best tea", "ever"]
    assert len(sentences[-1]["opinions"]) == 1
    assert [each.count for each in findings if each.places == ["r"]] == [1, 2]


def test_tags_between_sentences_make_no_sentence():
    assert [each["text"] for each in semeval(gold("Superb tea.<br />Bad cake.", "tea"))] == [
        "Superb tea .",
        "Bad cake.",
    ]


def test_darmstadt_as_semeval_has_the_same_words(data):
    found = reader.read([data / "dsrc" / "DarmstadtServiceReviewCorpus.zip"])
    reviews = list(found)
    letters = "".join("".join(each["text"].split()) for each in semeval(*reviews))
    assert letters == "".join("".join(review.text.split()) for review in reviews)


def test_mmax2_paths_are_ascii_and_the_names_come_back():
    reviews = [gold("Superb tea", "tea", id=name) for name in ("café", "cafe", "茶", "水")]
    reviews[1] = complete(reviews[1].with_work(Work("Zoë", finished=("sentence",))))
    corpus = Corpus(default_scheme(), reviews)
    names = zipfile.ZipFile(io.BytesIO(written(corpus, "mmax2"))).namelist()
    assert all(map(str.isascii, names))
    assert "gold/cafe.mmax" in names
    assert comparable(through(corpus, "mmax2")) == comparable(corpus)


def test_inception_can_import_every_document_and_the_sentences_come_back():
    cut = gold("Superb teapot<br />", "tea", id="s", sentences=((0, 10),))
    labelled = Work("source", sentences=({"topic_relevant": "yes"}, {}, {}))
    corpus = Corpus(default_scheme(), [gold(words="best", **RAGGED).with_work(labelled), cut])
    archive = zipfile.ZipFile(io.BytesIO(written(corpus, "xmi")))
    paths = [path for path in archive.namelist() if path.endswith(".xmi")]
    assert paths == ["gold/r@gold.xmi", "source/r@source.xmi", "gold/s.xmi"]
    types = cassis.load_typesystem(io.BytesIO(archive.read("TypeSystem.xml")))
    for path in paths:
        cas = cassis.load_cas_from_xmi(io.BytesIO(archive.read(path)), types)
        sentences = cas.select(SENTENCE)
        assert all(first.end <= second.begin for first, second in pairwise(sentences))
        assert all(any(s.begin <= t.begin and t.end <= s.end for s in sentences) for t in cas.select(TOKEN))
    assert comparable(through(corpus, "xmi")) == comparable(corpus)


def test_an_independent_reader_of_xmi_finds_the_same_words_values_and_links():
    text = '😍 <3 & "tea"\tis\r\n😋uperb\x0b!'
    tea = Span("t", "target", ((8, 11),), {"made up": "a<'b\n"})
    superb = Span("o", "opinionexpression", ((17, 23),), GOOD, {"target": ("t",)}, note='"so"\n&')
    review = complete(Review(id="r", text=text, annotations=(Work("gold", "gold", spans=(tea, superb)),)))
    archive = zipfile.ZipFile(io.BytesIO(written(Corpus(default_scheme(), [review]), "xmi")))
    types = cassis.load_typesystem(io.BytesIO(archive.read("TypeSystem.xml")))
    cas = cassis.load_cas_from_xmi(io.BytesIO(archive.read("gold/r.xmi")), types)
    assert cas.sofa_string == text.replace("\x0b", " ")
    assert [token.get_covered_text() for token in cas.select(TOKEN)][-4:] == ["is", "😋", "uperb", "!"]
    (opinion,) = cas.select("webanno.custom.Opinionexpression")
    (slot,) = opinion.target_links.elements
    assert (opinion.get_covered_text(), opinion.polarity, opinion.note) == ("😋uperb", "positive", superb.note)
    assert (slot.role, slot.target.get_covered_text(), slot.target.made_up) == ("target_links", "tea", "a<'b\n")


def test_xmi_in_the_layout_of_version_0_1_still_comes_back(read):
    corpus = Corpus(default_scheme(), [gold("Superb tea", "tea", id="r.txt")])
    archive = zipfile.ZipFile(io.BytesIO(written(corpus, "xmi")))
    moved = {"gold/r.txt.xmi": "curation/r.txt/gold.xmi"}
    found = read({f"export/{moved.get(path, path)}": archive.read(path) for path in archive.namelist()})
    assert comparable(found) == comparable(corpus)
