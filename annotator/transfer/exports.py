"""Gathers the reviews of an export, with no more of others' work than the one who asks may see."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from agreement import card
from annotator.accounts.models import Member
from annotator.workflow import changes, gateway
from corpus.formats import corpus_file, writer
from corpus.formats.batches import Batch
from corpus.formats.dataset.publication import Publication
from corpus.formats.findings import Findings
from corpus.formats.registry import FORMATS
from corpus.formats.sources import Progress
from corpus.formats.summary import Summary
from corpus.models import Project
from corpus.parts import batches
from corpus.scheme.definition import Scheme
from corpus.status import releasable
from corpus.store import predictions, reads
from corpus.store.snapshots import Snapshot
from corpus.store.stored import CHUNK, Stored
from corpus.values import GOLD, Corpus, Review


class Selection(Struct, frozen=True):
    to: str = "corpus"
    who: str = ""
    finished_only: bool = False
    table: str = "csv"  # or xlsx
    publication: Publication = Publication()

    def suffix(self) -> str:
        suffixes = FORMATS[self.to].suffixes
        return f".{self.table}" if len(suffixes) > 1 else suffixes[0]

    def file_name(self, project: Project) -> str:
        kind = "model" if self.who in model_names(project) else ""
        parts = [project.slug, kind, self.who.replace("/", "_"), self.to if self.to != "corpus" else ""]
        return "-".join(filter(None, parts)) + self.suffix()


class _Part(NamedTuple):
    batch: Batch
    summary: Summary
    findings: Findings
    names: set[str]  # on the work that there was to choose from


class Export:
    """A project as it stands now, to be read once. `findings` and `summary` are complete after that.

    `member` is None on the command line, where the whole database is at hand.
    """

    def __init__(self, project: Project, member: Member | None, selection: Selection) -> None:
        if selection.who == GOLD:
            changes.catch_up(project)
        self._member, self._selection, self._snapshot = member, selection, Snapshot()
        with self._snapshot.reading():
            self._project = Project.objects.get(pk=project.pk)
            self._ids = list(self._project.reviews.values_list("pk", flat=True))
            # What an engine predicted goes out only by its model's name.
            self._of_engine = bool(selection.who) and self._project.predictions.filter(model=selection.who).exists()
        self.findings, self.summary = Findings(), Summary()

    def write(self, out: BinaryIO, suffix: str = "", progress: Progress | None = None) -> Findings:
        """Returns what the format could not hold."""
        project, chosen = self._project, self._selection
        if chosen.to == "corpus":
            out.writelines(self.lines(progress))
            return Findings()
        corpus = Corpus(project.scheme, self.reviews(progress), project.guidelines)
        publication, suffix = chosen.publication.titled(project.name), suffix or chosen.suffix()
        return writer.write(corpus, out, chosen.to, suffix, publication, chosen.who, card.paragraphs, self.summary)

    def lines(self, progress: Progress | None = None) -> Iterator[bytes]:
        """Those of the corpus file, many at a time."""
        yield corpus_file.header(self._project.scheme, self._project.guidelines)
        for batch in self._batches(progress):
            yield batch.lines

    def reviews(self, progress: Progress | None = None) -> Iterator[Review]:
        for batch in self._batches(progress):
            yield from batch.reviews

    def _batches(self, progress: Progress | None) -> Iterator[Batch]:
        done, names = 0, set[str]()
        for size, part in self._parts():
            self.summary.extend(part.summary)
            self.findings.extend(part.findings)
            names |= part.names
            done += size
            if progress:
                progress(done, len(self._ids))
            yield part.batch
        writer.check_name(self._selection.who, names)

    def _parts(self) -> Iterator[tuple[int, _Part]]:
        gather = partial(_gather, self._project, self._member, self._selection)
        if not self._of_engine:
            return reads.in_parts(self._snapshot, self._project, self._ids, gather)
        # A prediction raises no revision, so another process could not tell whether it is still the snapshot's.
        joined = predictions.joined(self._project, reads.stream(self._ids), [self._selection.who])
        return ((len(chunk), gather(chunk)) for chunk in batches(self._snapshot.stream(joined), CHUNK))


def _gather(project: Project, member: Member | None, selection: Selection, chunk: list[Stored]) -> _Part:
    scheme, who = project.scheme, selection.who
    summary, findings, names = Summary(), Findings(), set[str]()

    def select(reviews: list[Review]) -> list[Review]:
        if who == GOLD:
            reviews = [_with_gold(scheme, review, findings) for review in reviews]
        names.update(work.by for review in reviews for work in review.annotations)
        kept = (writer.narrowed(scheme, each, who, selection.finished_only, findings, selection.to) for each in reviews)
        return list(filter(None, kept))

    reviews = gateway.reviews(member, chunk, select, findings) if member else select([each.review for each in chunk])
    if selection.to == "corpus":  # any other format passes through `writer.write`, which does this
        reviews = list(writer.recorded(reviews, selection.to, who, findings, summary))
    return _Part(Batch(reviews), summary, findings, names)


def _with_gold(scheme: Scheme, review: Review, findings: Findings) -> Review:
    gold = releasable(scheme, review) or review.gold
    if gold and gold is not review.gold:
        findings.add("note", "reviews with one annotator, whose work stands as gold, marked unadjudicated")
    elif gold and "expression" not in gold.finished:
        findings.add("note", "reviews whose gold is not finished", review.id)
    return review.with_work(gold) if gold else review


def names(project: Project) -> list[tuple[str, str]]:
    """Whose work can be exported alone, and how each is shown."""
    people = project.sets.exclude(kind="suggestion").values_list("by", flat=True).distinct()
    found = [(GOLD, "The gold"), *[(name, name) for name in sorted(people) if name != GOLD]] if people else []
    return found + [(name, f"{name} (model)") for name in model_names(project)]


def model_names(project: Project) -> list[str]:
    imported = project.sets.filter(kind="suggestion").values_list("by", flat=True).distinct()
    return sorted({*imported, *predictions.names(project)})
