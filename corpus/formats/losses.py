"""Counts what only the corpus file can hold, and picks the one set that some formats are limited to."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats.findings import Findings
from corpus.ledger import Ledger
from corpus.status import standing_work
from corpus.values import GOLD, Review, Work

SPAN_NOTES, SENTENCE_NOTES, UNSURE = "notes on spans", "notes and flags on sentences", "“unsure” flags on spans"
TOPICS, METADATA, STATES = "topics", "metadata of reviews", "records of which stages are finished"
REVIEW_LABELS, REVIEW_NOTES = "labels of whole reviews", "notes and flags on whole reviews"
IN_BUNDLES = (SPAN_NOTES, TOPICS, METADATA, STATES, REVIEW_LABELS)


def count(review: Review, works: Iterable[Work], findings: Findings, held: Collection[str] = ()) -> None:
    """`held` names the kinds of thing that this format does hold."""
    studied = review.round or review.gate or review.training or review.excluded
    lost = [
        (TOPICS, bool(review.topic)),
        (METADATA, bool(review.meta)),
        ("rounds, the sentences open for marking, and training and exclusion marks", bool(studied)),
        ("comments on training reviews", len(review.comments)),
    ]
    for work in works:
        lost += [
            (STATES, bool(work.finished)),
            (REVIEW_LABELS, len(work.review)),
            (REVIEW_NOTES, bool(work.review_remark and (work.review_remark.note or work.review_remark.unsure))),
            (SPAN_NOTES, sum([bool(span.note) for span in work.spans])),
            (UNSURE, sum([span.unsure for span in work.spans])),
            (SENTENCE_NOTES, sum([bool(r.note or r.unsure or r.miscut or r.nothing) for r in work.remarks.values()])),
            ("records of where a span came from", sum([span.origin is not None for span in work.spans])),
            ("adjudication decisions", len(Ledger.of(work).decisions) if work.decisions else 0),
            ("marks that work was withdrawn or its problems waived", work.withdrawn or work.waived),
        ]
    for what, number in lost:
        if number and what not in held:
            findings.add("lost", what, count=number)


def sets_by(review: Review, who: str) -> list[Work]:
    """Those of one person, one model or the gold; with no name, all."""
    return [work for work in review.annotations if not who or (work.by, work.kind == "gold") == (who, who == GOLD)]


def published(review: Review, who: str) -> Review | None:
    """For a data set, which has no training or excluded review, and work that was set aside only by its name."""
    if review.excluded or review.training:
        return None
    return replace(review, annotations=tuple([work for work in review.annotations if not work.aside or work.by == who]))


def single_set(review: Review, who: str = "") -> list[Work] | None:
    """Its only set, or else the one that stands for it, if any. None if that is one annotator's of several."""
    review = replace(review, annotations=tuple(sets_by(review, who)))
    if len(review.annotations) == 1:
        return list(review.annotations)
    standing = standing_work(review)
    works = [standing] if standing else [work for work in review.annotations if work.kind == "suggestion"]
    return None if len(works) > 1 or (len(review.active) > 1 and standing and standing.kind != "gold") else works


def single_sets(reviews: Iterable[Review], findings: Findings, who: str = "") -> Iterator[tuple[Review, Work]]:
    """Each review with its `single_set`."""
    written, passed = False, set[str]()
    makers: dict[bool, str] = {}  # a name for the people's sets that were written, and one for the models'
    for whole in reviews:
        review = replace(whole, annotations=tuple(sets_by(whole, who))) if who else whole
        standing, works = standing_work(review), single_set(review)
        if works is None:
            what = "reviews with several annotators and no finished gold; choose whose work to write"
            findings.add("lost", what, review.id)
            passed.update(work.by for work in review.annotations)
            continue
        findings.add("lost", "annotation sets besides the one written", count=len(review.annotations) - len(works))
        findings.add("note", "reviews that nobody has annotated, written with nothing marked", count=not works)
        written = True
        makers |= {
            work.kind == "suggestion": work.by for work in works if work is standing or work.kind == "suggestion"
        }
        if len(makers) > 1:
            raise Refusal(
                f"This format cannot tell the work of {makers[False]} from the predictions of the model "
                f"{makers[True]}. Choose whose to write (in a command, --who)."
            )
        yield whole, works[0] if works else review.blank("")
    if passed and not written:
        names = ", ".join(sorted(passed))
        raise Refusal(f"This format holds one person's work, or the gold. Choose whose (in a command, --who): {names}.")
