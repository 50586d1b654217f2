"""Writes a data set. Its records wait in a temporary file until the splits and the metadata columns are known."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from corpus.errors import Refusal
from corpus.formats import losses
from corpus.formats.dataset.card import SIZES, Card
from corpus.formats.dataset.publication import SPLITS, Measure, Publication
from corpus.formats.dataset.records import Field, Shape
from corpus.formats.dataset.splits import Splits
from corpus.formats.findings import Findings
from corpus.values import Corpus, Review

_HELD = (losses.TOPICS, losses.METADATA, losses.STATES, losses.REVIEW_LABELS)


def write(
    corpus: Corpus, out: BinaryIO, findings: Findings, publication: Publication, who: str, measure: Measure | None
) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        add_to(archive, "", corpus, findings, publication, who, measure)


def add_to(
    archive: ZipFile,
    folder: str,
    corpus: Corpus,
    findings: Findings,
    publication: Publication,
    who: str,
    measure: Measure | None,
) -> None:
    """The records have the work of `who`, or else the standing work. The card tells of the other sets too."""
    shape, splits, card = Shape(corpus.scheme), Splits(publication), Card(corpus.scheme, publication)
    metadata: list[dict[str, str]] = []
    sizes: list[tuple[int, ...]] = []
    with TemporaryFile() as waiting:

        def written() -> Iterator[Review]:
            for review, work in losses.single_sets(_published(corpus, who, findings), findings, who):
                losses.count(review, [work], findings, _HELD)
                if work.kind == "gold" and "expression" not in work.finished:
                    findings.add("note", "reviews whose gold is not finished, and lacks whatever is in dispute")
                record = shape.record(review, work, findings)
                waiting.write(msgspec.json.encode(record) + b"\n")
                metadata.append(_as_strings(review))
                sizes.append((1, len(review.sentences), len(review.tokens), len(work.spans), len(record["tuples"])))
                splits.add(review)
                card.add(review, work)
                yield review

        reviews = written()
        agreement = measure(Corpus(corpus.scheme, reviews)) if measure else []
        for _ in reviews:  # those that measuring has not read
            pass
        if not sizes:
            raise Refusal("There is no review to make a data set of. Training and excluded reviews are left out.")
        dealt, how = splits.deal(findings)
        columns = {key: shape.column(key) for own in metadata for key in own}
        for split in SPLITS:
            waiting.seek(0)
            with archive.open(f"{folder}{split}.jsonl", "w", force_zip64=True) as file:
                for line, chosen, meta, size in zip(waiting, dealt, metadata, sizes, strict=True):
                    if chosen == split:
                        file.write(_extended(line, {name: meta.get(key, "") for key, name in columns.items()}))
                        card.sizes[split].update(dict(zip(SIZES, size, strict=True)))
    findings.add("note", "reviews in " + ", ".join(f"{split}: {card.sizes[split]['reviews']:,}" for split in SPLITS))
    if columns:
        findings.add("note", f"before you publish it, check its metadata for names: {', '.join(columns)}")
    fields = shape.fields + [Field(name, "Metadata") for name in columns.values()]
    archive.writestr(f"{folder}README.md", card.text(fields, how, agreement))


def _published(corpus: Corpus, who: str, findings: Findings) -> Iterator[Review]:
    for review in corpus.reviews:
        if kept := losses.published(review, who):
            findings.add(
                "skipped", "work that was set aside", review.id, len(review.annotations) - len(kept.annotations)
            )
            yield kept
        else:
            findings.add("skipped", "training and excluded reviews", review.id)


def _as_strings(review: Review) -> dict[str, str]:
    """A column has one type, whatever its cells were."""
    given = {key: value for key, value in review.meta.items() if value is not None}
    return {key: each if isinstance(each, str) else msgspec.json.encode(each).decode() for key, each in given.items()}


def _extended(line: bytes, more: dict[str, str]) -> bytes:
    """A record's line with further keys."""
    return line.removesuffix(b"}\n") + b"," + msgspec.json.encode(more)[1:] + b"\n" if more else line
