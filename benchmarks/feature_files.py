"""Seeded files of other tools and data sets, as `features` reads them."""

import csv
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import corpora
from corpus.values import Review, Span

_CATEGORIES = [f"{entity}#{aspect}" for entity in ("FOOD", "SERVICE", "DRINKS") for aspect in ("QUALITY", "PRICES")]
_SENTENCES = [
    "Das Zimmer war sauber, z. B. das Bad. Wir kommen gern wieder, obwohl es laut war.",
    "La habitación era pequeña. El Sr. Director nos atendió muy bien y volveremos.",
    "L'hôtel est très bien situé. Le petit-déjeuner était froid et trop cher.",
    "部屋はとても綺麗でした。朝食も美味しかったです。",
]


def _table(path: Path, rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows(rows)
    return path


def _lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def acos(folder: Path, count: int, seed: int) -> Path:
    """One sentence to a line, with up to three quads, of which some have an implicit aspect."""
    rng = random.Random(seed)

    def line(review: Review) -> str:
        words = review.text.replace(".", "").split()[:20]
        aspects = [rng.choice([f"{at},{at + 1}", "-1,-1"]) for at in range(2, rng.choice([3, 7, 11]), 4)]
        quads = [
            f"{aspect} {rng.choice(_CATEGORIES)} {rng.choice('012')} {4 * place + 4},{4 * place + 5}"
            for place, aspect in enumerate(aspects)
        ]
        return "\t".join([" ".join(words), *quads])

    return _lines(folder / f"quads-{seed}.tsv", map(line, corpora.plain(count)))


def languages(folder: Path, count: int, seed: int) -> Path:
    rng = random.Random(seed)
    rows = [(f"{number}. {' '.join([rng.choice(_SENTENCES)] * 8)}",) for number in range(count)]
    return _table(folder / "languages.csv", [("text",), *rows])


def booking(folder: Path, count: int, seed: int) -> Path:
    """Reviews in two columns."""
    rows = [
        (each.topic, each.text[:300], each.text[300:600], each.meta["stars"]) for each in corpora.plain(count, seed)
    ]
    return _table(folder / "booking.csv", [("Hotel_Name", "Positive_Review", "Negative_Review", "Score"), *rows])


def ratings(folder: Path, count: int, seed: int) -> Path:
    """Five ratings of each item, by a crowd that grows with the items."""
    rng, labels = random.Random(seed), ["negative", "neutral", "positive"]
    care = {f"w{number}": rng.random() for number in range(max(5, min(count // 10, 500)))}
    rows = [("id", "text", "annotator", "label")]
    for review in corpora.plain(count, seed):
        truth = rng.choice(labels)
        for name in rng.sample(list(care), 5):
            rows.append(
                (review.id, review.text[:150], name, truth if rng.random() < care[name] else rng.choice(labels))
            )
    return _table(folder / "ratings.csv", rows)


def doccano(folder: Path, count: int, seed: int) -> Path:
    def task(review: Review) -> dict[str, Any]:
        spans = review.annotations[0].spans
        numbers = {span.id: number for number, span in enumerate(spans)}
        entities = [{"id": numbers[s.id], "label": s.type, "start_offset": s.start, "end_offset": s.end} for s in spans]
        relations = [
            {"from_id": numbers[one], "to_id": numbers[other], "type": role} for one, role, other in _arcs(spans)
        ]
        return {"id": review.id, "text": review.text, "entities": entities, "relations": relations}

    return _lines(folder / "doccano.jsonl", (json.dumps(task(each)) for each in corpora.paired(count, seed)))


def labelstudio(folder: Path, count: int, seed: int) -> Path:
    def results(text: str, spans: tuple[Span, ...]) -> Iterator[dict[str, Any]]:
        for span in spans:
            value = {"start": span.start, "end": span.end, "text": span.words(text), "labels": [span.type]}
            yield {"id": span.id, "from_name": "label", "to_name": "text", "type": "labels", "value": value}
        for one, role, other in _arcs(spans):
            yield {"type": "relation", "from_id": one, "to_id": other, "direction": "right", "labels": [role]}

    def task(review: Review) -> dict[str, Any]:
        sets = [
            {"completed_by": number, "result": list(results(review.text, work.spans))}
            for number, work in enumerate(review.annotations, 1)
        ]
        return {"id": review.id, "data": {"text": review.text}, "annotations": sets}

    return _lines(folder / "labelstudio.json", [json.dumps(list(map(task, corpora.paired(count, seed))))])


def prodigy(folder: Path, count: int, seed: int) -> Path:
    tasks = (
        {
            "text": review.text,
            "spans": [{"start": span.start, "end": span.end, "label": span.type} for span in work.spans],
            "answer": "accept",
            "_input_hash": number,
            "_task_hash": number,
            "_annotator_id": work.by,
        }
        for number, review in enumerate(corpora.paired(count, seed))
        for work in review.annotations
    )
    return _lines(folder / "prodigy.jsonl", map(json.dumps, tasks))


def _arcs(spans: Iterable[Span]) -> Iterator[tuple[str, str, str]]:
    return ((span.id, role, target) for span in spans for role, targets in span.links.items() for target in targets)
