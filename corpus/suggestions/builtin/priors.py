"""The weights before any training: the lexicon and plain English grammar, set by judgement and not fitted.

They attach to the parts of a scheme that its evaluation rule names. Any other part starts with nothing to suggest.
"""

from corpus.scheme.attributes import Attribute
from corpus.scheme.definition import Role, Scheme
from corpus.suggestions.builtin.linear import Weights

RARE = {"bias": -4.0}
_PRONOUNS = ("pronoun", "pronoun_is", "demonstrative")

# fmt: off
_EXPRESSION = {
    "bias": -4.5, "band=1": 0.3, "band=2": 1.2, "band=3": 2.0, "band=4": 3.0, "graded": 0.7,
    "tag,band=verb,4": 0.8, "tag,band=noun,4": 0.6, "subject=speaker,verb": 0.3,
    "tag=adjective": 1.5, "tag=noun": 0.2, "tag=verb": 0.2, "tag=name": -1.0,
    "modified=adjective": 1.2, "modified=verb": 0.8, "predicate=adjective": 0.7, "negated=verb": 0.5,
    "modifies": -2.0, "comparison": -3.0,
}
_TARGET = {
    "bias": -4.0, "kind=noun": 2.5, "kind=pronoun": 2.3, "kind=pronoun_is": 2.3, "kind=demonstrative": 1.8,
    "topic=True,thing": 0.7, "breaks=1": -0.7, "breaks=2": -1.2, "field=28": -0.7,  # 28: times
    "nouns=thing,<0": 0.8, "nouns=thing,>0": 0.3, "nouns=thing,<2": -0.5, "nouns=thing,>2": -0.8,
    "nouns=thing,<3": -1.0, "nouns=thing,>3": -1.3,
    "route=thing,<be": 1.5, "route=thing,<": 0.5, "+1tag=be,<,thing": 1.2, "-1tag=preposition,<,thing": -0.5,
    "head,route=adjective,thing,>": 2.2, "head,route=adjective,thing,>noun": 2.2,
    "head,route=verb,thing,>": 2.0, "head,route=verb,thing,>demonstrative": 2.0,
    "head,route=verb,thing,>noun": 1.5, "route=thing,>preposition": 0.8, "route=thing,>of": 0.5,
}
_ANY_TARGET = {
    "bias": -4.0, "tag=noun": 2.0, "tag=name": 2.0, "tag=pronoun": 2.0, "tag=pronoun_is": 2.5, "tag=demonstrative": 1.0,
    "+1tag=be": 1.5, "+1tag=noun": -1.0, "-1=this": 1.0, "topic=True": 0.7, "field=28": -0.7, "band=4": -1.0,
    "-1band=4,noun": 1.0, "-1band=3,noun": 0.7,
}
_MODIFIER = {
    "bias": -4.5, "degree=<0": 6.0, "degree=<1": 3.0, "breaks=1": -3.0, "breaks=2": -3.0, "between=<and": -2.0,
    "negation=<0": 6.5, "negation=<1": 5.8, "negation=<2": 5.0, "negation=<3": 3.5, "+1=only": -4.0,
}
GROWTH = {"bias": -3.0, "tags=name<name": 4.0, "tags=name>name": 4.0, "tags=noun<noun": 3.2}
_REFERENCE = {"bias": -1.0, "tag=pronoun": 3.0, "tag=pronoun_is": 3.0, "tag=demonstrative": 3.0}
# fmt: on


def for_span(scheme: Scheme, kind: str) -> Weights | None:
    return _EXPRESSION if scheme.evaluation and kind == scheme.evaluation.expression else None


def for_link(scheme: Scheme, kind: str, role: Role) -> Weights | None:
    rule = scheme.evaluation
    if rule is None or kind != rule.expression:
        return None
    return {rule.target: _for_target(scheme, role, _TARGET), rule.modifier: _MODIFIER}.get(role.name)


def for_link_end(scheme: Scheme, role: Role) -> Weights | None:
    """For the word at the end of a link, whatever span leads to it. A modifier is told by its place alone."""
    rule = scheme.evaluation
    if rule is None:
        return RARE
    return {rule.target: _for_target(scheme, role, _ANY_TARGET), rule.modifier: None}.get(role.name, RARE)


def _for_target(scheme: Scheme, role: Role, weights: Weights) -> Weights:
    """A pronoun is a target only in a scheme that can say what it refers to."""
    if any(link.reference for link in scheme.types[role.to[0]].links):
        return weights
    return weights | {f"{name}={tag}": -2.0 for name in ("kind", "tag") for tag in _PRONOUNS}


def is_local(scheme: Scheme, kind: str, attribute: Attribute) -> bool:
    """Whether a span's own words tell this value. For the others, the rest of the sentence counts too."""
    rule = scheme.evaluation
    is_fact = rule is not None and (kind, attribute.name) == (rule.fact, rule.fact_polarity)
    return not is_fact and bool(for_value(scheme, kind, attribute.name, attribute.values[0]))


def for_value(scheme: Scheme, kind: str, attribute: str, value: str) -> Weights:
    """Of an attribute's values, the one with the highest score is suggested."""
    if (declared := scheme.types.get(kind)) is None:
        return {}
    if any(role.reference and value in role.when.get(attribute, ()) for role in declared.links):
        return _REFERENCE
    if any(role.reference and attribute in role.when for role in declared.links):
        return {name: -weight for name, weight in _REFERENCE.items()}
    if (rule := scheme.evaluation) is None:
        return {}
    if attribute in (rule.polarity, rule.fact_polarity):
        sign = {rule.positive: 1, rule.negative: -1}.get(value, 0)
        sides = {f"side={mark}{level}": way * sign * level for mark, way in (("+", 1), ("-", -1)) for level in range(5)}
        return {"bias": -1.0 if sign else -1.5} | sides
    if attribute == rule.strength:
        scale = next(each.values for each in declared.attributes if each.name == attribute)
        grade = "weak" if value == scale[0] else "strong" if value == scale[-1] else ""
        return {"bias": -2.0, f"strength={grade}": 3.0} if grade else {"bias": 0.5}
    if attribute == rule.effect:
        effects = {
            rule.negation: "tag=negation",
            rule.increase: "modifiers=increase",
            rule.decrease: "modifiers=decrease",
        }
        return {"bias": -1.0 if value == rule.increase else -2.0, effects.get(value, ""): 4.0}
    return {}
