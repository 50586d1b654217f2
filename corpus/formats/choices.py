"""Which formats to offer for exporting a scheme's work."""

from corpus.formats.registry import DATASET, WRITERS
from corpus.scheme.definition import Scheme

_OF_OPINIONS = ("opinions", "semeval", "semeval14", "semeval16", "aste", "acos", "asqp")


def offered(scheme: Scheme) -> tuple[list[str], list[str]]:
    """The likeliest formats, in order, and the others that can hold some of the work."""
    likely = [*_likely(scheme), DATASET]
    useless = {
        *(() if scheme.evaluation else _OF_OPINIONS),
        *(() if scheme.spans else ("spans", "conll")),
        *(() if scheme.review else ("reviews",)),
    }
    return likely, [name for name in WRITERS if name not in likely and name not in useless]


def _likely(scheme: Scheme) -> list[str]:
    rule = scheme.evaluation
    if not scheme.spans:
        text_level = any(each.many and each.name == "positive" for each in scheme.review)
        return ["semeval16"] * text_level + ["sentences" if scheme.sentence else "reviews", "table", "corpus"]
    if rule is None or scheme.sentence:
        return ["corpus", "table", "opinions" if rule else "spans"]
    if rule.expression not in scheme.types:
        own = ["semeval16", "semeval14"]
    elif any(each.name == rule.category for kind in scheme.spans for each in kind.attributes):
        own = ["acos", "asqp"]
    else:
        own = ["semeval", "aste"] if scheme.types[rule.expression].role(rule.holder) else ["aste", "semeval"]
    return [*own, "opinions", "table", "corpus"]
