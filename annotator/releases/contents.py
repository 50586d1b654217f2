"""Writes the zip of a release from its reviews."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from msgspec.structs import replace

from agreement import api, card
from annotator.releases.access import Order
from corpus.formats import corpus_file
from corpus.formats.dataset import writer as dataset
from corpus.formats.findings import Findings
from corpus.markdown import inert
from corpus.scheme.definition import Scheme, to_toml
from corpus.statistics import describe
from corpus.statistics_text import as_text
from corpus.values import GOLD, Corpus, Review

_CONTENTS = {
    "gold.jsonl": "The reviews and their gold annotations, one review a line. Offsets are code points, end exclusive",
    "annotators.jsonl": "The same, with each annotator's own work",
    "dataset/": "The gold as flat records in three splits, with a card that has the licence and the citation",
    "scheme.toml": "The annotation scheme",
    "guidelines.md": "The guidelines that the annotators had",
    "statistics.txt": "The size of the corpus, its labels and its most evaluated targets",
    "statistics.json": "The same, with every target",
    "agreement.html": "How far the annotators agreed on these reviews",
    "agreement.json": "The same figures as data",
}


def pack(
    out: IO[bytes],
    title: str,
    notes: list[str],
    scheme: Scheme,
    guidelines: str,
    reviews: Callable[[str], Iterable[Review]],
    order: Order,
) -> None:
    """`reviews(activity)` gives the same reviews each time, with their gold and their annotators' sets."""
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive:

        def written(name: str, found: Iterable[Review]) -> Iterator[Review]:
            with archive.open(name, "w", force_zip64=True) as file:
                for position, review in enumerate(found):
                    file.write(corpus_file.line(review) if position else corpus_file.line_with_scheme(review, scheme))
                    yield review

        statistics = describe(Corpus(scheme, written("gold.jsonl", map(_gold_only, reviews("Writing the gold")))))
        released, reports = reviews("Measuring agreement and writing the data set"), []
        if order.with_annotators:
            released = written("annotators.jsonl", released)

        def measure(corpus: Corpus) -> list[str]:
            reports.append(api.report(corpus))
            return card.of_report(reports[0])

        publication = order.publication.titled(title)
        dataset.add_to(archive, "dataset/", Corpus(scheme, released), Findings(), publication, GOLD, measure)
        brief = replace(statistics, targets={topic: found[:10] for topic, found in statistics.targets.items()})
        archive.writestr("scheme.toml", to_toml(scheme))
        archive.writestr("guidelines.md", guidelines)
        archive.writestr("statistics.txt", as_text(brief, scheme))
        archive.writestr("statistics.json", msgspec.json.format(msgspec.json.encode(statistics)))
        for kind in ("html", "json"):
            archive.writestr(f"agreement.{kind}", api.render(reports[0], kind, title))
        held = [name for name in _CONTENTS if order.with_annotators or name != "annotators.jsonl"]
        listed = [f"| `{name}` | {_CONTENTS[name]} |" for name in held]
        about = [f"# {inert(title)}", "", *[f"- {inert(note)}" for note in notes], ""]
        archive.writestr("README.md", "\n".join([*about, "| File | Holds |", "|---|---|", *listed, ""]))


def _gold_only(review: Review) -> Review:
    gold = tuple([work for work in review.annotations if work.kind == "gold"])
    return replace(
        review, annotations=gold, wanted=0, gate=None, opened=None, opened_early=False, second_pass=(), comments=()
    )
