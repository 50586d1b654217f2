"""Reviews, sentences, spans and resolved opinions as tables. Their columns follow the scheme."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, groupby, islice
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from corpus.errors import Refusal
from corpus.evaluation import Evaluation, Referents, evaluations
from corpus.formats import losses
from corpus.formats.findings import Findings
from corpus.formats.tables import spreadsheet
from corpus.formats.tables.spreadsheet import Row
from corpus.formats.tools.manifest import Names
from corpus.scheme.attributes import Answers, values_of
from corpus.scheme.definition import EvaluationRule, Scheme
from corpus.values import Corpus, Remark, Review, Span, Work, sentence_finder

META_REVIEWS = 1000  # the metadata columns are those of so many first reviews
MAX_ANTECEDENTS = 20  # listed for one target; in full, the rows of a long chain would grow with its square


class Layout(NamedTuple):
    name: str
    header: list[str]
    rows: Callable[[Review, Work], Iterator[Row]]


def _reviews(scheme: Scheme, findings: Findings) -> Layout:
    names = [attribute.name for attribute in scheme.review]

    def rows(review: Review, work: Work) -> Iterator[Row]:
        remark = work.review_remark or Remark()
        findings.add("lost", "values and links that the scheme lacks", count=len(work.review.keys() - names))
        yield *_cells([work.review], names), review.text, remark.note, _flag(remark.unsure)

    return Layout("Reviews", [*names, "text", "note", "unsure"], rows)


def _sentences(scheme: Scheme, findings: Findings) -> Layout:
    names = [attribute.name for attribute in scheme.sentence]

    def rows(review: Review, work: Work) -> Iterator[Row]:
        for position, ((start, end), label) in enumerate(zip(review.sentences, work.sentences, strict=True)):
            remark = work.remarks.get(position, Remark())
            findings.add("lost", "values and links that the scheme lacks", count=len(label.keys() - names))
            answers = _cells([label], names)
            yield position + 1, start, end, review.text[start:end], *answers, remark.note, _flag(remark.unsure)

    return Layout("Sentences", ["sentence", "start", "end", "text", *names, "note", "unsure"], rows)


def _spans(scheme: Scheme, findings: Findings) -> Layout:
    names = list(dict.fromkeys(attribute.name for kind in scheme.spans for attribute in kind.attributes))
    roles = list(dict.fromkeys(role.name for kind in scheme.spans for role in kind.links))

    def rows(review: Review, work: Work) -> Iterator[Row]:
        spans, number_of = {span.id: span for span in work.spans}, _numbering(review)
        for span in sorted(work.spans, key=lambda span: span.at):
            unknown = len(span.attrs.keys() - names) + len(span.links.keys() - roles)
            findings.add("lost", "values and links that the scheme lacks", count=unknown)
            links = []
            for role in roles:
                targets = span.links.get(role, ())
                links += ["; ".join(targets), _words([spans[key] for key in targets], review.text)]
            pieces = " ".join([f"{start}–{end}" for start, end in span.at]) if len(span.at) > 1 else None
            place = (number_of(span), span.id, span.type, span.start, span.end, pieces, _words([span], review.text))
            yield *place, *_cells([span.attrs], names), *links, span.note, _flag(span.unsure)

    linked = [f"{role}_{part}" for role in roles for part in ("ids", "words")]
    header = ["sentence", "span", "type", "start", "end", "pieces", "words", *names, *linked, "note", "unsure"]
    return Layout("Spans", header, rows)


def _opinions(scheme: Scheme, findings: Findings) -> Layout:
    if (rule := scheme.evaluation) is None:
        raise Refusal("This scheme has no rule for deriving opinions. Export its spans instead.")

    def rows(review: Review, work: Work) -> Iterator[Row]:
        text, number_of = review.text, _numbering(review)
        referents = Referents(scheme, text, work, review.language)
        for found in evaluations(scheme, work):
            number = number_of(found.span)
            sentence = number and text[slice(*review.sentences[number - 1])]
            holder = _words(map(referents.resolved, found.holders), text) or "author"
            modifiers = _words(found.modifiers, text)
            own = (None,) * 3 if found.fact else (_words([found.span], text), *_cells([found.span.attrs], scale))
            for target in found.targets or [None]:
                about: list[str | None] = [None] * 3
                if target:
                    behind = [each.words(text) for each in islice(referents.antecedents(target), MAX_ANTECEDENTS + 1)]
                    if len(behind) > MAX_ANTECEDENTS:
                        behind[-1] = "…"
                    about = [_words([target], text), " → ".join(behind), _words([referents.resolved(target)], text)]
                kind = "polar fact" if found.fact else "opinion"
                values, linked = further.cells(found, target)
                cells = number, kind, holder, *about, found.polarity, *values, *own, modifiers, sentence, *linked
                yield tuple(compress(cells, filled))

    scale, further = (rule.polarity, rule.strength), _FurtherValues(scheme, rule)
    before, after = _opinion_columns(scheme, rule)
    header = [*before, *further.own, *after, *further.linked_header]
    filled = [*before.values(), *[True] * len(further.own), *after.values(), *[True] * len(further.linked_header)]
    return Layout("Opinions", list(compress(header, filled)), rows)


def _opinion_columns(scheme: Scheme, rule: EvaluationRule) -> tuple[dict[str, bool], dict[str, bool]]:
    """The columns before and after an opinion's further values, each with whether this scheme can fill it."""
    expression = scheme.types.get(rule.expression)
    roles = {role.name for role in expression.links} if expression else set()
    attributes = {each.name for kind in (rule.expression, rule.fact) for each in scheme.owners.get(kind, ())}
    references, modifiers = bool(scheme.reference_roles), rule.modifier in roles
    before = {
        "sentence": True,
        "kind": expression is not None and rule.fact in scheme.types,
        "holder": rule.holder in roles,
        "target": True,
        "antecedents": references,
        "resolved_target": references,
        "polarity": True,
        "strength": rule.strength in attributes,
    }
    after = {
        "expression": expression is not None,
        "expression_polarity": modifiers,
        "expression_strength": modifiers and rule.strength in attributes,
        "modifiers": modifiers,
        "text": True,
    }
    return before, after


class _FurtherValues:
    """The attributes of an opinion besides its polarity, and those of the spans that it links to."""

    def __init__(self, scheme: Scheme, rule: EvaluationRule) -> None:
        def names(types: Iterable[str], without: Iterable[str]) -> list[str]:
            found = (each.name for name in types for each in scheme.owners.get(name, ()))
            return [name for name in dict.fromkeys(found) if name not in without]

        self._rule, expression = rule, scheme.types.get(rule.expression)
        ends = {role.name: role.to for role in expression.links} if expression else {}
        self.own = names(
            [rule.expression if expression else rule.fact], (rule.polarity, rule.fact_polarity, rule.strength)
        )
        self._linked = {
            "target": names([*ends.get(rule.target, ()), rule.fact], [rule.fact_polarity]) if expression else [],
            "holder": names(ends.get(rule.holder, ()), ()),
            "modifier": names(ends.get(rule.modifier, ()), ()),
        }
        self.linked_header = [f"{part}_{name}" for part, listed in self._linked.items() for name in listed]

    def cells(self, found: Evaluation, target: Span | None) -> tuple[Row, Row]:
        """From its strength on, and those of linked spans."""
        strength = found.strength or _cells([found.span.attrs], [self._rule.strength])[0]
        parts = [[target] if target else [], found.holders, found.modifiers]
        linked = []
        for spans, names in zip(parts, self._linked.values(), strict=True):
            linked += _cells([span.attrs for span in spans], names)
        return [strength, *_cells([found.span.attrs], self.own)], linked


def _cells(answers: list[Answers], names: Iterable[str]) -> list[str]:
    return ["; ".join([value for each in answers if name in each for value in values_of(each[name])]) for name in names]


def _words(spans: Iterable[Span], text: str) -> str:
    return "; ".join([span.quoted(text) if span.is_implicit else span.words(text) for span in spans])


def _numbering(review: Review) -> Callable[[Span], int | None]:
    """Gives the number of a span's sentence, counted from 1."""
    sentence_at = sentence_finder(review.sentences)
    return lambda span: None if (position := sentence_at(span.start)) is None else position + 1


def _flag(value: bool) -> str | None:
    return "yes" if value else None


def _laid_out(
    corpus: Corpus, findings: Findings, layouts: list[Layout]
) -> tuple[list[list[str]], Iterator[tuple[int, Row]]]:
    """Each table's header, and the rows of all, each after the position of its table."""
    rest = iter(corpus.reviews)
    first = list(islice(rest, META_REVIEWS))
    keys = list(dict.fromkeys(key for review in first for key in review.meta))
    names = {layout.name for layout in layouts}
    held = [losses.TOPICS, losses.METADATA, losses.STATES, losses.REVIEW_LABELS]
    held += [losses.REVIEW_NOTES] * ("Reviews" in names)
    held += [losses.SPAN_NOTES, losses.UNSURE] * ("Spans" in names) + [losses.SENTENCE_NOTES] * ("Sentences" in names)

    def reviews() -> Iterator[Review]:
        for review in chain(first, rest):
            losses.count(review, review.annotations, findings, held)
            findings.add("lost", "metadata fields that only later reviews have", count=len(review.meta.keys() - keys))
            for work in review.annotations:
                if "Reviews" not in names:
                    findings.add("lost", f"{losses.REVIEW_LABELS} (see the review table)", count=len(work.review))
                if "Sentences" not in names:
                    findings.add(
                        "lost", "sentence labels (see the sentence table)", count=sum(map(bool, work.sentences))
                    )
                if "Spans" not in names:
                    findings.add("lost", "spans as such (see the span table)", count=len(work.spans))
            yield review

    def header(layout: Layout) -> list[str]:
        wanted = ["review", "topic", "annotator", "finished", *layout.header, *(f"meta_{key}" for key in keys)]
        distinct = Names(str)  # an attribute may have the name of another column
        return [distinct(name, position) for position, name in enumerate(wanted)]

    def rows(layout: Layout, review: Review) -> Iterator[Row]:
        meta = [
            json.dumps(v, ensure_ascii=False) if isinstance(v, dict | list) else v for v in map(review.meta.get, keys)
        ]
        for work in review.annotations or [review.blank("")]:
            for row in layout.rows(review, work):
                yield review.id, review.topic, work.signature, " ".join(work.finished), *row, *meta

    numbered = list(enumerate(layouts))
    every = ((at, row) for review in reviews() for at, layout in numbered for row in rows(layout, review))
    return list(map(header, layouts)), every


def _write(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str, layouts: list[Layout]) -> None:
    headers, rows = _laid_out(corpus, findings, layouts)
    if kind == "csv":
        (header,) = headers
        spreadsheet.write_table(out, kind, header, (row for _, row in rows))
        return
    with spreadsheet.workbook(out) as book:
        named = zip(layouts, headers, strict=True)
        sheets = [spreadsheet.Sheet(book, layout.name, header, findings) for layout, header in named]
        for at, run in groupby(rows, itemgetter(0)):
            sheets[at].extend(row for _, row in run)


def records(corpus: Corpus, table: str) -> Iterator[dict[str, object]]:
    """The rows of one table, by column."""
    makers = {"reviews": _reviews, "sentences": _sentences, "spans": _spans, "opinions": _opinions}
    if table not in makers:
        raise Refusal(f"A corpus has the tables {', '.join(makers)}, and not “{table}”.")
    findings = Findings()
    (header,), rows = _laid_out(corpus, findings, [makers[table](corpus.scheme, findings)])
    return (dict(zip(header, row, strict=True)) for _, row in rows)


def write_reviews(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str) -> None:
    _write(corpus, out, findings, kind, [_reviews(corpus.scheme, findings)])


def write_sentences(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str) -> None:
    _write(corpus, out, findings, kind, [_sentences(corpus.scheme, findings)])


def write_spans(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str) -> None:
    _write(corpus, out, findings, kind, [_spans(corpus.scheme, findings)])


def write_opinions(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str) -> None:
    _write(corpus, out, findings, kind, [_opinions(corpus.scheme, findings)])


def write_all(corpus: Corpus, out: BinaryIO, findings: Findings, kind: str) -> None:
    """A CSV file holds one table, so it gets one that has all of the text."""
    scheme = corpus.scheme
    if kind == "csv":
        makers = [_reviews if scheme.review and not scheme.sentence else _sentences]
    else:
        makers = [_reviews] * bool(scheme.review) + [_sentences, _spans] + [_opinions] * bool(scheme.evaluation)
    _write(corpus, out, findings, kind, [make(scheme, findings) for make in makers])
