"""Review labels, lists of values and implicit spans are held by each format, or listed as lost."""

import csv
import io
import zipfile

import openpyxl
import pytest
from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats import choices, joins, writer
from corpus.formats.registry import WRITERS
from corpus.formats.summary import Summary
from corpus.provenance import Origin
from corpus.pseudonyms import Pseudonyms
from corpus.scheme.attributes import Attribute
from corpus.scheme.templates import template, templates
from corpus.structure import complete
from corpus.values import Corpus, Remark, Review, Span, Work

SCHEME = replace(template("acos").scheme, review=(Attribute("topic", ("food", "price"), many=True),))
SPANS = (
    Span("a", "aspect", ((9, 9),)),
    Span("o", "opinion", ((13, 17),), {"polarity": "negative", "category": ("A#B", "C#D")}, {"target": ("a",)}),
)
REMARK = Remark(note="Ask b", origin=Origin("decision", ("a", "b"), by="lead"))
WORK = Work("a", spans=SPANS, review={"topic": ("food", "price")}, review_remark=REMARK)
REVIEW = complete(Review(id="r", text="We came. Too dear.", annotations=(WORK,)))


def write(to, suffix=""):
    out = io.BytesIO()
    told = writer.write(Corpus(SCHEME, [REVIEW]), out, to, suffix)
    return out.getvalue(), " ".join(finding.message for finding in told)


def rows(to):
    return list(csv.DictReader(io.StringIO(write(to)[0].decode("utf-8-sig"))))


@pytest.mark.parametrize("to", WRITERS)
def test_review_labels_and_notes_are_written_or_listed(to):
    content, told = write(to)
    if to == "dataset":
        content = zipfile.ZipFile(io.BytesIO(content)).read("train.jsonl")
    assert (b"price" in content) != ("labels of whole reviews" in told)
    assert (b"Ask b" in content) != ("notes and flags on whole reviews" in told)


def test_the_review_table_has_a_row_for_each_set():
    (row,) = rows("reviews")
    assert (row["topic"], row["topic_2"], row["text"], row["note"]) == ("", "food; price", REVIEW.text, "Ask b")
    book = openpyxl.load_workbook(io.BytesIO(write("table", ".xlsx")[0]))
    assert book.sheetnames == ["Reviews", "Sentences", "Spans", "Opinions"]


def test_the_opinion_table_has_every_attribute():
    (row,) = rows("opinions")
    assert (row["sentence"], row["target"], row["expression"], row["category"]) == (
        "2",
        "(implicit)",
        "dear",
        "A#B; C#D",
    )


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("acos", "target polarity category expression"),
        ("semeval16", "target polarity category"),
        ("semeval22", "holder target polarity strength expression"),
        (
            "toprak",
            "kind holder target antecedents resolved_target polarity strength "
            "expression expression_polarity expression_strength modifiers",
        ),
    ],
)
def test_the_opinion_table_has_only_columns_that_the_scheme_can_fill(name, columns):
    out = io.BytesIO()
    writer.write(Corpus(template(name).scheme, []), out, "opinions")
    assert f",sentence,{columns.replace(' ', ',')},text" in out.getvalue().decode("utf-8-sig")


def test_bio_lists_implicit_spans_as_lost():
    content, told = write("conll")
    assert b"opinion.category=A#B,C#D" in content
    assert "implicit spans" in told


def test_semeval_json_gives_lists_back(read):
    (review,) = read({"a.json": write("semeval")[0]}).reviews
    assert [span.attrs for span in review.gold.spans] == [SPANS[1].attrs]


@pytest.mark.parametrize("to", ["brat", "mmax2", "xmi"])
def test_the_first_implicit_span_may_come_in_a_later_review(read, to):
    explicit = Work("a", sentences=({}, {}), spans=(Span("a", "aspect", ((0, 2),)),))
    writer.write(Corpus(SCHEME, [replace(REVIEW, id="q", annotations=(explicit,)), REVIEW]), out := io.BytesIO(), to)
    found = read({"a.zip": out.getvalue()}).reviews
    assert [review.annotations[0].spans[0].at for review in found] == [((0, 2),), ((9, 9),)]


def test_summaries_count_them():
    summary = Summary()
    list(summary.counting([REVIEW]))
    assert str(summary).endswith("a: 2 review labels, 0 labels, 2 spans (1 implicit), 1 link")


def test_an_implicit_span_follows_its_sentence_into_other_spacing_but_not_into_another_cut():
    moved = complete(joins.respace(REVIEW, "We came.   Too dear."))
    assert moved.annotations[0].spans[0].at == ((11, 11),)
    with pytest.raises(Refusal, match="already cut into sentences"):
        joins.recut(REVIEW, ((0, 18),))


def test_pseudonyms_cover_the_remark_on_a_review():
    names = Pseudonyms(["a", "b"])
    remark = names.review(REVIEW).annotations[0].review_remark
    assert remark == Remark(origin=Origin("decision", ("A1", "A2"), by="A3"))


def test_each_template_is_offered_its_own_format_first_and_none_that_refuses_it():
    first = {each.name: choices.offered(each.scheme)[0][0] for each in templates()}
    assert list(first.values()) == ["corpus", "acos", "aste", "semeval16", "semeval", "reviews"]
    for each in templates():
        likely, others = choices.offered(each.scheme)
        for to in likely + others:
            writer.write(Corpus(each.scheme, [replace(REVIEW, annotations=())]), io.BytesIO(), to)
