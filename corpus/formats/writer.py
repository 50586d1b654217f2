"""Writes a corpus in any format, and says what that format could not hold."""

from collections.abc import Collection, Iterable, Iterator
from typing import BinaryIO

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats.dataset.publication import Measure, Publication
from corpus.formats.findings import Findings
from corpus.formats.losses import published, sets_by, single_set
from corpus.formats.registry import DATASET, FORMATS, WRITERS
from corpus.formats.summary import Summary
from corpus.scheme.definition import Scheme
from corpus.values import GOLD, Corpus, Review, Work


def write(
    corpus: Corpus,
    out: BinaryIO,
    to: str = "corpus",
    suffix: str = "",
    publication: Publication | None = None,
    who: str = "",
    measure: Measure | None = None,
    summary: Summary | None = None,
) -> Findings:
    """`suffix` chooses between CSV and XLSX for a table. The next three are for a data set.

    `summary` counts what is written.
    """
    allowed, findings = suffixes(to), Findings()
    if corpus.guidelines and to != "corpus":
        findings.add("lost", "the guidelines")
    corpus = replace(corpus, reviews=recorded(corpus.reviews, to, who, findings, summary or Summary()))
    if to == DATASET:
        WRITERS[to](corpus, out, findings, publication or Publication(), who, measure)
    elif len(allowed) > 1:
        chosen = suffix if suffix in allowed else allowed[0]
        WRITERS[to](corpus, out, findings, chosen.lstrip("."))
    else:
        WRITERS[to](corpus, out, findings)
    return findings


def suffixes(to: str) -> tuple[str, ...]:
    if to not in WRITERS:
        raise Refusal(f"“{to}” is not a format that can be written. Those are {', '.join(WRITERS)}.")
    return FORMATS[to].suffixes


def recorded(reviews: Iterable[Review], to: str, who: str, findings: Findings, summary: Summary) -> Iterator[Review]:
    """Passes the reviews on. It counts as much of them as the format holds, and names the models in that."""
    for review in reviews:
        if written := _as_written(review, to, who):
            summary.count(written)
            for model in [work.by for work in written.annotations if work.kind == "suggestion"]:
                findings.add("note", f"sets by “{model}”, which is a model: no person has checked its predictions")
        yield review


def _as_written(review: Review, to: str, who: str) -> Review | None:
    if not FORMATS[to].one_set:
        return review
    offered = published(review, who) if to == DATASET else review
    works = single_set(offered, who) if offered else None
    return None if works is None else replace(review, annotations=tuple(works))


def selected(corpus: Corpus, who: str, finished_only: bool, findings: Findings, to: str = "") -> Iterator[Review]:
    """`narrowed`, which in the end refuses a name that has no work at all."""
    names: set[str] = set()
    for review in corpus.reviews:
        names.update(work.by for work in review.annotations)
        if kept := narrowed(corpus.scheme, review, who, finished_only, findings, to):
            yield kept
    check_name(who, names)


def check_name(who: str, names: Collection[str]) -> None:
    if who and who not in names:
        raise Refusal(f"There is no work by “{who}”. There is work by: {', '.join(sorted(names)) or 'nobody'}.")


def narrowed(
    scheme: Scheme, review: Review, who: str, finished_only: bool, findings: Findings, to: str
) -> Review | None:
    """With one person's work or the gold, or only finished work. None if it is then left with none.

    For a data set, the annotators' sets stay beside those of `who`, as its card tells of them.
    """
    works = sets_by(review, who)
    if who and not works:
        findings.add("skipped", f"reviews with no work by {who}" if who != GOLD else "reviews with no gold")
        return None
    if finished_only:
        finished = [work for work in works if _is_finished(scheme, work)]
        findings.add("skipped", "annotation sets that are not finished", review.id, len(works) - len(finished))
        if not (works := finished):
            findings.add("skipped", "reviews with no finished work")
            return None
    if who and to == DATASET:
        works += [work for work in review.counted if work not in works]
    return replace(review, annotations=tuple(works))


def _is_finished(scheme: Scheme, work: Work) -> bool:
    """Gold is finished as a whole, whatever the scheme has. Reopened gold keeps its `sentence` stage."""
    last = "expression" if scheme.spans or work.kind == "gold" else "sentence"
    labelled = "sentence" in work.finished or not scheme.review or work.kind == "gold"
    return labelled and last in work.finished and not work.withdrawn
