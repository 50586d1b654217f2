"""Agreement from Python, with no database: see docs/agreement.md."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from agreement.presentation.downloads import render
from agreement.presentation.sheets import figure_table
from agreement.presentation.summary import has_figures
from agreement.reports.assembly import Counted, assemble
from agreement.reports.census import Census, Incomparable
from agreement.reports.counts import count_review
from agreement.reports.disagreements import Disagreement, in_review
from agreement.reports.figures import Report
from agreement.reports.item_table import item_table
from agreement.reports.layout import Layout
from agreement.reports.predictions import ModelCounts, count_models
from agreement.reports.selection import Selection
from agreement.reports.settings import Settings
from corpus.formats import reader
from corpus.formats.batches import Batch, in_batches
from corpus.parts import share
from corpus.scheme.definition import Scheme
from corpus.values import Corpus, Review

__all__ = ["Selection", "Settings", "disagreements", "figure_table", "item_table", "read", "render", "report"]
_PART = 200  # reviews


def read(*paths: str | Path) -> Corpus:
    """Files of any format, held in memory so that they can be used more than once."""
    found = reader.read([Path(path) for path in paths], neighbours=True)
    return Corpus(found.scheme, list(found))


def report(corpus: Corpus, settings: Settings | None = None, intervals: bool = True) -> Report:
    """Every figure: for each pair of annotators, all of them together, each against gold, and each model."""
    scheme, left_out = corpus.scheme, Counter[str]()
    settings = (settings or Settings()).under(scheme)

    def wanted() -> Iterator[Review]:
        for review in corpus.reviews:
            if reason := settings.omits_review(review):
                left_out[reason] += 1
            else:
                yield replace(review, meta={})  # which may hold any object, and is not counted

    parts = ((batch,) for batch in in_batches(wanted(), _PART, held=_is_held(corpus)))
    found = list(chain.from_iterable(share(partial(_count, scheme, settings), parts)))
    predicted = [(counted.id, of_models) for counted, of_models in found if of_models]
    return assemble(Layout(scheme), settings, [counted for counted, _ in found], left_out, predicted, intervals)


def _is_held(corpus: Corpus) -> bool:
    return isinstance(corpus.reviews, Sequence)


def _count(scheme: Scheme, settings: Settings, batch: Batch) -> list[tuple[Counted, tuple[ModelCounts, ...]]]:
    layout, found = Layout(scheme), []
    for review in batch:
        counts = count_review(layout, settings, review)
        counted = Counted(review.id, review.topic, review.round, review.opened_early, counts)
        found.append((counted, count_models(layout, settings, review)))
    return found


def comparison(corpus: Corpus, settings: Settings | None = None, intervals: bool = True) -> Report:
    """The same, but reviews with nothing to compare are refused, with what they lacked."""
    census = Census(corpus.reviews)
    found = report(Corpus(corpus.scheme, list(census) if _is_held(corpus) else census), settings, intervals)
    if not has_figures(found):
        raise Incomparable(f"There is nothing to compare. {census.lack(found)}")
    return found


def disagreements(
    corpus: Corpus, selection: Selection | None = None, settings: Settings | None = None
) -> Iterator[Disagreement]:
    """The sentences behind a cell of the report; by default, all those with a disagreement."""
    settings, layout = (settings or Settings()).under(corpus.scheme), Layout(corpus.scheme)
    for review in corpus.reviews:
        if not settings.omits_review(review):
            yield from in_review(layout, settings, review, selection or Selection())
