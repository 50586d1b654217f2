"""Reviews with disputes, and ways to settle and compare them."""

from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.choices import ChosenAnswer, overturned
from agreement.merging.mentions import overlap
from agreement.merging.origins import stamp
from corpus import edits
from corpus.scheme.definition import default_scheme
from tests.examples import OPINION, review, work

SCHEME = default_scheme()


def merged(text, *span_sets, labels=None, majority=False, **fields):
    """The automatic merge of annotators a, b, c …, who call every sentence an opinion unless `labels` say otherwise."""
    labels = labels or [[OPINION] * len(review(text).sentences)] * len(span_sets)
    works = [work(name, own, spans) for name, own, spans in zip("abcd", labels, span_sets, strict=False)]
    return Adjudication(SCHEME, review(text, *works, **fields)).merged(majority)


def kinds(adjudication):
    return [point.kind for point in adjudication.open]


def take(adjudication, *names, **options):
    return adjudication.decide(adjudication.open[0].key, names, "judge", **options)


def take_all(adjudication, *names):
    while adjudication.open:
        adjudication = take(adjudication, *names)
    return adjudication


def reworked(adjudication, name, **fields):
    """The merge after one annotator's work has changed."""
    works = tuple(replace(each, **fields) if each.by == name else each for each in adjudication.review.annotations)
    return Adjudication(
        adjudication.scheme, replace(adjudication.review, annotations=works), adjudication.gold
    ).merged()


def joined(adjudication, newcomer):
    """The merge after another annotator has finished."""
    larger = replace(adjudication.review, annotations=(*adjudication.review.annotations, newcomer))
    return Adjudication(adjudication.scheme, larger, adjudication.gold).merged()


def ruled(adjudication, rule, run="run"):
    return adjudication.with_decisions(rule.outcome(adjudication, run, "lead").decisions)


def edited(adjudication, *changes):
    """The merge after a hand edit to gold."""
    gold = edits.apply(adjudication.scheme, adjudication.review, adjudication.gold, changes)
    return adjudication.with_gold(stamp(adjudication.gold, gold, "judge")).merged()


def unannounced(choices, after):
    """The overturned choices with no open dispute on their attribute, their words or their sentence's label."""
    attributes, places = set(), []
    for point in after.open:
        if point.is_review_label:
            attributes.update(point.attrs)
        elif point.mention:
            places += [span.at for span in point.mention.spans.values()]
        else:
            ((start, end),) = after.collation.subject(point)
            places += [((start, end),), ((start, start),)]  # its words, and the place of its implicit spans

    def is_announced(choice):
        if isinstance(choice, ChosenAnswer):
            return choice.attribute in attributes
        return any(overlap(choice.at, at) for at in places)

    return [choice for choice in overturned(choices, after) if not is_announced(choice)]


def in_gold(adjudication, words):
    return next(span for span in adjudication.gold.spans if span.words(adjudication.review.text) == words)


def content(spans):
    """Spans without their ids, so that two sets can be compared."""
    by_id = {span.id: span for span in spans}

    def described(span, depth):
        links = [(role, described(by_id[key], depth - 1)) for role, ids in span.links.items() for key in ids if depth]
        return span.type, span.at, sorted(span.attrs.items()), sorted(links)

    return sorted(described(span, 3) for span in spans)
