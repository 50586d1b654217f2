"""Reads reviews from the database as values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from datetime import UTC
from functools import partial
from itertools import compress, repeat
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec
from django.db.models import QuerySet
from msgspec.structs import replace

from corpus import models, stages
from corpus.edits import Label, with_review_label
from corpus.errors import Conflict
from corpus.parts import batches, share
from corpus.provenance import Decision, Origin
from corpus.scheme.attributes import Answer
from corpus.stages import Step
from corpus.status import status
from corpus.store import scheme_history
from corpus.store.snapshots import Snapshot
from corpus.store.sql import Columns, marks, query
from corpus.store.stored import CHUNK, Stored
from corpus.store.tokens import settle, unpacked
from corpus.values import Comment, Corpus, Range, Remark, Review, Span, Stage, Work

T = TypeVar("T")
DELETED = "This review has been deleted."
NO_SET = 0  # as `only_set`: the review without anyone's work
_STAGES = get_args(Stage)

_label = msgspec.json.Decoder(Label).decode
_decisions = msgspec.json.Decoder(dict[str, Decision]).decode
_SENTENCES = Columns({"review_id": int, "start": int, "id": int, '"end"': int, "opened": bool, "second_pass": bool})
_LABELS = Columns({"set_id": int, "sentence_id": int, "attrs": dict[str, Answer], "remark": Remark | None})
_LINKS = Columns({"l.id": int, "source_id": int, "role": str, "target_id": int})
_SPANS = Columns(
    {"s.id": int, "set_id": int, '"key"': str, "type": str, "at": tuple[Range, ...], "attrs": dict[str, Answer]}
    | {"note": str, "unsure": bool, "pinned": bool, "origin": Origin | None, "score IS NOT NULL": bool}
)


class _Sentences(NamedTuple):
    """Those of one review, in order."""

    ids: tuple[int, ...] = ()
    extents: tuple[Range, ...] = ()
    opened: tuple[int, ...] = ()
    second_pass: tuple[int, ...] = ()


def corpus(project: models.Project, reviews: QuerySet[models.Review] | None = None) -> Corpus:
    """The project, or some of its reviews, as a stream from one snapshot with everyone's work. Nothing is hidden."""
    snapshot = Snapshot()
    with snapshot.reading():
        project = models.Project.objects.get(pk=project.pk)
    chosen = snapshot.stream(stream(project.reviews.all() if reviews is None else reviews))
    return Corpus(project.scheme, (stored.review for stored in chosen), project.guidelines)


def stream(
    reviews: QuerySet[models.Review] | Sequence[int], tokens: bool = True, checks: bool = False
) -> Iterator[Stored]:
    """Reviews in the order of import, a few in memory at a time."""
    ids = sorted(set(reviews.values_list("pk", flat=True) if isinstance(reviews, QuerySet) else reviews))
    for start in range(0, len(ids), CHUNK):
        yield from load_many(ids[start : start + CHUNK], tokens=tokens, checks=checks)


def in_parts(
    snapshot: Snapshot, project: models.Project, ids: Iterable[int], function: Callable[[list[Stored]], T]
) -> Iterator[tuple[int, T]]:
    """For a few reviews at a time, as a snapshot holds them and `project`: how many, and what `function` makes of them.

    Other processes cannot see the snapshot, so each part reads the present. One that finds a change is read again here.
    The snapshot ends with the last part.
    """
    with snapshot:
        with snapshot.reading():
            revisions = dict(project.reviews.values_list("pk", "revision"))
        parts = [({pk: revisions[pk] for pk in chunk},) for chunk in batches(sorted(ids), CHUNK)]
        with closing(share(partial(_if_unchanged, function, project.scheme_version), parts)) as results:
            for (expected,), result in zip(parts, results, strict=True):
                if result is None:
                    with snapshot.reading():
                        reviews = load_many(list(expected))
                    result = function(reviews)
                yield len(expected), result


def _if_unchanged(function: Callable[[list[Stored]], T], scheme_version: int, revisions: dict[int, int]) -> T | None:
    reviews = load_many(list(revisions))
    found = {each.pk: each.revision for each in reviews if each.scheme_version <= scheme_version}
    return function(reviews) if found == revisions else None


def load(review_id: int, only_set: int | None = None, tokens: bool = True) -> Stored:
    """One review. With `only_set`, it holds that set alone and no comments, so nothing of anyone else's."""
    found = load_many([review_id], only_set, tokens)
    if not found:
        raise Conflict(DELETED)
    return found[0]


def load_many(
    ids: Sequence[int], only_set: int | None = None, tokens: bool = True, checks: bool = False, unfinished: bool = True
) -> list[Stored]:
    """In the names of the project's present scheme. Work on hidden checks is left out, unless it is asked for.

    Without `unfinished`, sets that have finished no stage may be left out too.
    """
    # Reading takes no lock. A review that changed between the queries shows by its revision or its version of the
    # scheme, and is read again.
    loaded: dict[int, Stored] = {}
    while ids:
        fresh = read(ids, only_set, tokens, checks, unfinished)
        lags = scheme_history.lags(ids)
        for stored in fresh:
            lag = lags.get(stored.pk)
            if lag is None or (lag.revision, lag.scheme_version) != (stored.revision, stored.scheme_version):
                continue
            if not lag.missed:
                loaded[stored.pk] = stored
            elif not unfinished:  # gold is carried over together with all the work behind it
                loaded |= {whole.pk: whole for whole in load_many([stored.pk], only_set, tokens, checks)}
            elif only_set is None:
                loaded[stored.pk] = _carried(stored, lag)
            else:  # gold's digests depend on the other sets
                wholes = load_many([stored.pk], None, tokens, checks=True)
                loaded |= {whole.pk: whole.only([only_set]) for whole in wholes}
        ids = [pk for pk in lags if pk not in loaded]
    return [loaded[pk] for pk in sorted(loaded)]


def _carried(stored: Stored, lag: scheme_history.Lag) -> Stored:
    review, _ = scheme_history.carried(lag.missed, stored.review)
    scheme = lag.missed[-1].new
    steps = tuple([stages.step(scheme, review, work) for work in review.annotations])
    return replace(stored, review=review, steps=steps, status=status(scheme, review), scheme_version=lag.version_after)


def read(
    ids: Sequence[int], only_set: int | None, tokens: bool, checks: bool = True, unfinished: bool = True
) -> list[Stored]:
    """Reads the rows once, as they are. They are consistent and in the present scheme only if they are locked."""
    among = marks(ids)
    reviews = query(
        f"""SELECT id, revision, "key", topic, meta, round, training, excluded, gate, gate_open, opened_early, text,
        language, wanted, status, scheme_version, length(tokens) > 0, {"tokens" if tokens else "NULL"}
        FROM corpus_review JOIN corpus_reviewtext ON review_id = id WHERE id IN {among} ORDER BY id""",
        ids,
    )
    sentences = _sentences(ids)
    positions = {pk: position for each in sentences.values() for position, pk in enumerate(each.ids)}
    if only_set is None:
        kinds = "" if checks else "AND a.kind <> 'check'"
        if not unfinished:
            kinds += " AND COALESCE(a.sentence_finished, a.expression_finished) IS NOT NULL"
        works = _works(f"a.review_id IN {among} {kinds}", ids, sentences, positions)
        comments = _comments(ids, positions)
    else:
        works, comments = _works("a.id = %s", [only_set], sentences, positions), {}
    found = []
    for pk, revision, key, topic, meta, round_, training, excluded, gate, gate_open, early, *rest in reviews:
        text, language, wanted, state, version, had_tokens, packed = rest
        own, sets = sentences[pk], works[pk]
        review = Review(
            id=key,
            topic=topic,
            language=language,
            text=text,
            meta=msgspec.json.decode(meta),
            tokens=unpacked(packed) if packed else (),
            sentences=own.extents,
            annotations=tuple([work for _, work in sets.values()]),
            round=round_,
            training=training,
            excluded=excluded,
            gate=gate or None,
            opened=own.opened if gate_open else None,
            opened_early=early,
            wanted=wanted,
            second_pass=own.second_pass,
            comments=tuple(comments.get(pk, ())),
        )
        steps = tuple([step for step, _ in sets.values()])
        found.append(Stored(pk, revision, review, own.ids, tuple(sets), steps, state, version, bool(had_tokens)))
    return _with_tokens(found) if tokens else found


def _with_tokens(reviews: list[Stored]) -> list[Stored]:
    new = settle(reviews)
    return [
        replace(each, review=replace(each.review, tokens=unpacked(new[each.pk]))) if each.pk in new else each
        for each in reviews
    ]


def _sentences(review_ids: Sequence[int]) -> dict[int, _Sentences]:
    owners, *columns = _SENTENCES.read(f"corpus_sentence WHERE review_id IN {marks(review_ids)}", review_ids)
    rows = defaultdict(list)
    for review_id, row in zip(owners, zip(*columns, strict=True), strict=True):
        rows[review_id].append(row)
    found: dict[int, _Sentences] = defaultdict(_Sentences)
    for review_id, own in rows.items():
        starts, ids, ends, opened, second_pass = zip(*sorted(own), strict=True)
        marked = [tuple(compress(range(len(ids)), flags)) for flags in (opened, second_pass)]
        found[review_id] = _Sentences(ids, tuple(zip(starts, ends, strict=True)), *marked)
    return found


def _comments(review_ids: Sequence[int], positions: dict[int, int]) -> dict[int, list[Comment]]:
    found = defaultdict(list)
    for review_id, by, text, at, sentence in query(
        f"""SELECT review_id, "by", text, at, sentence_id FROM corpus_comment
        WHERE review_id IN {marks(review_ids)} ORDER BY id""",
        review_ids,
    ):
        when = at.replace(tzinfo=at.tzinfo or UTC).isoformat()
        found[review_id].append(Comment(by, text, when, positions.get(sentence)))
    return found


def _works(
    where: str, parameters: Sequence[int], sentences: dict[int, _Sentences], positions: dict[int, int]
) -> dict[int, dict[int, tuple[Step, Work]]]:
    works: dict[int, dict[int, tuple[Step, Work]]] = defaultdict(dict)
    sets = query(
        f"""SELECT id, review_id, "by", kind, step, decisions, withdrawn, waived, waiting, reopened, aside,
        review_label, sentence_finished IS NOT NULL, expression_finished IS NOT NULL,
        second_pass_finished IS NOT NULL FROM corpus_annotationset a WHERE {where} ORDER BY id""",
        parameters,
    )
    if not sets:
        return works
    answers: dict[int, list[dict[str, Answer]]] = {row[0]: [{}] * len(sentences[row[1]].ids) for row in sets}
    remarks: dict[int, dict[int, Remark]] = defaultdict(dict)
    labels = _LABELS.read(
        f"corpus_annotationset a JOIN corpus_sentencelabel ON set_id = a.id WHERE {where}", parameters
    )
    for pk, sentence, attrs, remark in zip(*labels, strict=True):
        # With no lock, a set or a sentence may have come since the earlier queries.
        if pk in answers and (position := positions.get(sentence)) is not None:
            answers[pk][position] = attrs
            if remark:
                remarks[pk][position] = remark
    spans = _spans(where, parameters)
    for pk, review_id, by, kind, step, decisions, withdrawn, waived, waiting, reopened, aside, whole, *finished in sets:
        done = tuple(compress(_STAGES, finished))
        content = tuple(answers[pk]), tuple(spans[pk]), remarks[pk], _decisions(decisions)
        work = Work(by, kind, done, *content, withdrawn, waived, waiting, reopened or None, aside=aside)
        works[review_id][pk] = step, with_review_label(work, _label(whole)) if whole else work
    return works


def _spans(where: str, parameters: Sequence[int]) -> dict[int, list[Span]]:
    """By set, in the order in which they were made."""
    joined = "corpus_annotationset a JOIN corpus_span s ON set_id = a.id"
    ids, sets, keys, types, extents, attrs, *remarks, scored = _SPANS.read(f"{joined} WHERE {where}", parameters)
    found: dict[int, list[Span]] = defaultdict(list)
    if not ids:
        return found
    scores: dict[int, Any] = {}
    if any(scored):
        scores.update(query(f"SELECT s.id, score FROM {joined} WHERE {where}", parameters))
    key_of = dict(zip(ids, keys, strict=True))
    links: dict[int, dict[str, tuple[str, ...]]] = defaultdict(dict)
    columns = _LINKS.read(f"{joined} JOIN corpus_link l ON source_id = s.id WHERE {where}", parameters)
    for _, source, role, target in sorted(zip(*columns, strict=True)):
        own = links[source]
        own[role] = own.get(role, ()) + (key_of.get(target, ""),)  # noqa: RUF005 (quicker)
    linked = map(links.get, ids, repeat({}))
    spans = map(Span, keys, types, extents, attrs, linked, *remarks, map(scores.get, ids))
    for _, set_id, span in sorted(zip(ids, sets, spans, strict=True)):
        found[set_id].append(span)
    return found
