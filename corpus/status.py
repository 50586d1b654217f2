"""What state a review is in, and whose work stands for it. Every page, queue, export and release asks here."""

from typing import Literal

from msgspec.structs import replace

from corpus import stages
from corpus.ledger import Ledger
from corpus.problems import evaluative_sentences, expression_gaps
from corpus.provenance import UNDECIDED, Origin
from corpus.scheme.definition import Scheme
from corpus.values import GOLD, Remark, Review, Work, sentence_finder

Status = Literal[
    "gold",  # its gold is finished
    "single",  # its only annotator has finished, and there is nothing to adjudicate
    "trained",  # every trainee has finished it
    "ready",  # for an adjudicator
    "marking",
    "waiting",  # for the gate
    "labels",  # an adjudicator is to settle its sentence labels
    "labelling",
    "open",  # its open round has yet to give it all its annotators
    "training",  # set aside for training, and not handed out
    "new",
    "excluded",
]
IN_PROGRESS: tuple[Status, ...] = ("open", "labelling", "labels", "waiting", "marking")
FOR_ADJUDICATOR: tuple[Status, ...] = ("labels", "ready")
LONE: tuple[Status, ...] = ("single", "trained")  # in which a lone annotator's work may be `releasable`


def status(scheme: Scheme, review: Review) -> Status:
    """The annotator who is furthest behind decides. `corpus.store.writes.put` stores the answer."""
    if review.excluded:
        return "excluded"
    works, gold = review.active, review.gold
    has_gold = bool(gold and "expression" in gold.finished)
    if review.needs_annotators and not review.training and not has_gold:
        return "open"
    steps = {stages.step(scheme, review, work) for work in works}
    if "sentence" in steps:
        return "labelling"
    if steps - {"done"}:
        if "both" not in steps and _labels_are_due(scheme, review):
            return "labels"
        return "waiting" if "waiting" in steps else "marking"
    if review.training:
        return "trained" if works else "training"
    if has_gold:
        return "gold"
    if len(works) > 1 or (gold and is_begun(gold)):
        return "ready"
    if not works:
        return "new"
    return "ready" if holes(scheme, review, works[0]) else "single"


def standing_work(review: Review) -> Work | None:
    """The set that stands for a review: finished gold, or else the first of those that have come furthest."""

    def progress(work: Work) -> tuple[bool, ...]:
        marked = "expression" in work.finished
        begun = bool(work.finished or work.spans or work.review or any(work.sentences))
        return marked and work.kind == "gold", marked, "sentence" in work.finished, begun

    works = [work for work in (*review.active, review.gold) if work and any(progress(work))]
    return max(works, key=progress, default=None)


def releasable(scheme: Scheme, review: Review) -> Work | None:
    """The standing work as gold, once nobody has more to do to it. A lone annotator's is marked unadjudicated."""
    work = standing_work(review)
    if work is None:
        return None
    if work.kind == "gold" and "expression" in work.finished:
        return work
    # Whether training and excluded reviews go out is the caller's choice.
    if status(scheme, replace(review, training=False, excluded=False)) != "single":
        return None
    origin = Origin("unadjudicated", (work.by,))
    remarks = dict(work.remarks)
    for position, label in enumerate(work.sentences):
        if label:
            remarks[position] = replace(remarks.get(position, Remark()), origin=origin)
    spans = tuple(replace(span, origin=origin) for span in work.spans)
    gold = Work(GOLD, "gold", ("sentence", "expression"), work.sentences, spans, remarks)
    whole = replace(work.review_remark or Remark(), origin=origin) if work.review else work.review_remark
    return replace(gold, review=work.review, review_remark=whole)


def is_unadjudicated(gold: Work) -> bool:
    return any(origin and origin.source == "unadjudicated" for origin in _origins(gold))


def holes(scheme: Scheme, review: Review, work: Work) -> list[int]:
    """The sentences that a set calls evaluative, that the gate left shut, and that nobody has marked since."""
    if review.gate not in stages.SHARED_GATES or review.opened is None or not scheme.spans:
        return []
    shut = set(evaluative_sentences(scheme, work)) - {*review.opened, *review.second_pass}
    if not shut:
        return []
    empty = {gap.sentence for gap in expression_gaps(scheme, review, work) if gap.code == "nothing marked"}
    # Under a scheme whose classes need no particular type, any span will do.
    marked = set(map(sentence_finder(review.sentences), [span.start for span in work.spans]))
    empty.update(position for position in shut - marked if not work.remarks.get(position, Remark()).nothing)
    return sorted(shut & empty)


def _labels_are_due(scheme: Scheme, review: Review) -> bool:
    """Under the `gold` gate, and for labels that several people gave elsewhere."""
    if not scheme.has_labels or review.training or (review.gold and review.gold.finished):
        return False
    return review.gate == "gold" or (review.gate is None and len(review.active) > 1)


def is_begun(gold: Work) -> bool:
    """Whether it holds more than merging put there. Only to look at a review makes it a gold set."""
    ledger = Ledger.of(gold)
    if gold.finished or ledger.decisions or ledger.removals:
        return True
    return any(origin is None or origin.source not in UNDECIDED for origin in _origins(gold))


def _origins(gold: Work) -> list[Origin | None]:
    remarks = [gold.remarks.get(position) for position, label in enumerate(gold.sentences) if label]
    if gold.review:
        remarks.append(gold.review_remark)
    return [span.origin for span in gold.spans] + [remark.origin if remark else None for remark in remarks]
