"""Pairs, triplets, quads and whole opinions."""

import random
import re

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from agreement import api
from agreement.presentation import summary
from corpus.scheme.templates import template
from corpus.values import Corpus, Span
from tests.agreement import brute_force
from tests.agreement.aspect_studies import SCHEME, aspect_study
from tests.agreement.studies import random_study, report, seeds
from tests.examples import review, span, work

ACOS = template("acos").scheme
TEXT = "The soup was great."


def opinion(aspect="soup", **attrs):
    attrs = {"polarity": "positive", "category": "FOOD#QUALITY"} | attrs
    return [span(TEXT, "o", "opinion", "great", {"target": ["a"]}, **attrs), span(TEXT, "a", "aspect", aspect)]


@given(seeds)
@settings(max_examples=20)
def test_tuples_equal_the_plain_computation_on_sets(seed):
    reviews = aspect_study(seed)

    def tuples(side, size):
        found = set()
        for each in reviews:
            spans = each.annotators[side].spans
            for own, aspect in zip(spans[::2], spans[1::2], strict=True):
                found.add((each.id, aspect.at, own.at, own.attrs["polarity"], own.attrs["category"])[: size + 1])
        return found

    figures = report(*reviews, scheme=SCHEME).main.tuples
    for size, name in enumerate(("pair", "triplet", "quad"), 2):
        expected = brute_force.shared_scores(tuples(0, size), tuples(1, size))
        assert (figures[name].precision, figures[name].recall, figures[name].f1) == pytest.approx(expected)


def test_differing_categories_make_whole_opinions_and_quads_unreliable():
    theirs = [opinion(category="FOOD#PRICES")] * 16 + [opinion()] * 4
    reviews = [
        review(TEXT, work("a", spans=opinion()), work("b", spans=own), id=f"r{n}") for n, own in enumerate(theirs)
    ]
    figures = report(*reviews, scheme=ACOS).main
    assert [each.f1 for each in (figures.opinions, *figures.tuples.values())] == pytest.approx([0.2, 1, 1, 0.2])
    causes = {each.title: each.cause for each in summary.grouped(figures)["error"]}
    assert causes["Whole opinions"] == causes["Quads"] == "mostly the category: without it, F is 1.00"
    found = list(api.disagreements(Corpus(ACOS, reviews), api.Selection("tuples", "quad")))
    assert len(found) == 16
    (difference,) = found[0].differences
    assert difference.choices == ("soup; great; positive; FOOD#QUALITY", "soup; great; positive; FOOD#PRICES")


def test_spaces_at_an_edge_and_how_an_aspect_is_left_implicit_make_no_difference():
    unlinked = [replace(opinion()[0], links={})]
    implicit = [opinion()[0], Span("a", "aspect", ((0, 0),))]
    for a, b in ((opinion(" soup "), opinion()), (unlinked, implicit)):
        assert report(review(TEXT, work("a", spans=a), work("b", spans=b)), scheme=ACOS).main.tuples["quad"].f1 == 1


def test_a_scheme_has_the_tuples_that_its_parts_allow():
    def names(name):
        return list(report(review(TEXT, work("a"), work("b")), scheme=template(name).scheme).main.tuples)

    assert [names(name) for name in ("aste", "semeval16", "labels")] == [
        ["pair", "triplet"],
        ["pair", "triplet", "quad"],
        [],
    ]
    assert report(*random_study(1)).main.tuples == {}


def test_f_between_two_acos_files_is_the_plain_computation_on_their_lines(data, tmp_path):
    lines = [line.split("\t") for line in (data / "absa" / "acos-restaurant-train.tsv").read_text().splitlines()]
    rng = random.Random(1)

    def perturbed(quad):
        parts = quad.split()
        at, other = rng.choice([(0, "-1,-1"), (0, "0,1"), (1, "FOOD#PRICES"), (2, "1"), (3, "-1,-1"), (3, "0,1")])
        parts[at] = other
        return " ".join(parts)

    changed = []
    for text, *quads in lines:
        own = [quad if rng.random() < 0.7 else perturbed(quad) for quad in quads if rng.random() < 0.9]
        own += [perturbed(quads[0])] * (not own or rng.random() < 0.1)
        changed.append([text, *rng.sample(own, len(own))])
    for name, rows in (("a", lines), ("b", changed)):
        (tmp_path / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))

    def tuples(rows, parts):
        quads = [(number, quad.split()) for number, row in enumerate(rows) for quad in row[1:]]
        # One range in the file is empty, which is to say implicit.
        return {(number, *(re.sub(r"^(\d+),\1$", "-1,-1", quad[at]) for at in parts)) for number, quad in quads}

    figures = api.report(api.read(tmp_path / "a.tsv", tmp_path / "b.tsv"), intervals=False).main.tuples
    for name, parts in {"pair": (0, 3), "triplet": (0, 3, 2), "quad": (0, 3, 2, 1)}.items():
        a, b = tuples(lines, parts), tuples(changed, parts)
        assert figures[name].marked == (len(a), len(b))
        assert figures[name].f1 == pytest.approx(2 * len(a & b) / (len(a) + len(b)))


def test_the_page_has_whole_names_in_its_plot_and_no_column_for_missing_topics():
    differing = work("a", spans=opinion()), work("b", spans=opinion(category="SERVICE#GENERAL"))
    made = api.report(Corpus(ACOS, [replace(review(TEXT, *differing), topic="")]), api.Settings())
    page = api.render(made, "html", "Report").decode()
    assert '<text x="12">Opinion · Category, first level</text>' in page
    assert "Reviews with most disagreement" in page
    assert ">Topic<" not in page
