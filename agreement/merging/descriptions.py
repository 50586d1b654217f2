"""Puts a dispute's versions into words."""

from agreement.merging.origins import needs_values
from agreement.merging.points import Collation, Point
from corpus.scheme.attributes import Answers, as_text, holds
from corpus.scheme.definition import Scheme
from corpus.scheme.titles import sentence_titles, title_of
from corpus.values import Range, Span


def type_title(scheme: Scheme, name: str) -> str:
    return (scheme.types[name].title or name) if name in scheme.types else name


def title(point: Point) -> str:
    if point.is_unanimous:  # a dispute only because a person had decided it
        return "span" if point.is_shape else "link" if point.roles and not point.attrs else point.kind
    spans = point.mention.spans if point.mention else {}
    several = point.kind == "only one annotator" and len(spans.keys() & point.voters) > 1
    return "only some" if several else point.kind


def subject(collation: Collation, point: Point) -> str:
    """What the dispute is about: the words, or where there are none, the attribute or the kind of span."""
    if point.is_review_label:
        return ", ".join(map(title_of, collation.attributes(point))) or point.attrs[0]
    spans = list(point.mention.spans.values()) if point.mention else []
    if spans and spans[0].is_implicit:
        return f"{type_title(collation.scheme, spans[0].type)} (implicit)"
    return " … ".join(collation.review.text[start:end] for start, end in collation.subject(point))


def version(collation: Collation, point: Point, name: str) -> str:
    """One annotator's answer, with nothing but what is in dispute."""
    scheme, text = collation.scheme, collation.review.text
    if point.is_review_label:
        titles = {each.name: title_of(each) for each in scheme.review}
        answers = [f"{titles.get(key, key)}: {as_text(each)}" for key, each in collation.answers(point, name).items()]
        return "; ".join(answers) or "No label"
    if point.mention is None:
        return label_title(scheme, collation.label(name, point.sentence or 0))
    span = point.mention.spans.get(name)
    if span is None:
        return "Not marked"
    if point.is_shape:
        shown = f"{type_title(scheme, span.type)} {span.quoted(text)}"
        if span.attrs and span.type in scheme.implicit_types and needs_values(span, collation.compared[name].spans):
            return f"{shown}: {', '.join(map(as_text, span.attrs.values()))}"
        return shown
    span_type = scheme.types.get(span.type)
    links = []
    for role in point.roles:
        declared = span_type.role(role) if span_type else None
        named = (declared.title or role) if declared else role
        ends = [end.spans[name].quoted(text) for _, end in collation.linked(name, span, [role])]
        if ends:
            links.append(f"{named}: {', '.join(ends)}")
        elif not declared or holds(declared.when, span.attrs):
            links.append(f"No {named.lower()}")
    titles = {each.name: each.title for each in span_type.attributes} if span_type else {}
    values = [f"{titles.get(key) or key}: {as_text(span.attrs.get(key)) or 'no value'}" for key in point.attrs]
    return "; ".join(values + links if point.kind == "attribute" else links or values)


def line(collation: Collation, point: Point) -> str:
    """For a listing, with tabs between review, offsets, kind, words and the versions."""
    at = collation.subject(point)
    cells = [collation.review.id, f"{at[0][0]}-{at[-1][1]}", point.kind, subject(collation, point)]
    cells += [f"{', '.join(names)}: {version(collation, point, names[0])}" for names in point.versions]
    return "\t".join(map(_printable, cells))


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def label_title(scheme: Scheme, label: Answers) -> str:
    """The title of the key that gives this label, or else its answers."""
    topicless = [each.name for each in scheme.sentence if each.topicless and label.get(each.name) == each.topicless]
    for shortcut in scheme.shortcuts:
        if not shortcut.type and shortcut.attrs == label:
            return shortcut.title
        if not shortcut.type and len(label) > 1 and shortcut.attrs | {key: label[key] for key in topicless} == label:
            return f"{shortcut.title} (no topic given)"
    titles = sentence_titles(scheme)
    return ", ".join(f"{titles.get(key) or key}: {as_text(value)}" for key, value in label.items()) or "No label"


def difference(collation: Collation, point: Point, name: str) -> list[Range]:
    """The characters in which this annotator's version differs from another's."""
    mention = point.mention
    if mention is None or (span := mention.spans.get(name)) is None:
        return []
    if point.kind in ("link", "referent"):
        ends = {each: collation.linked(each, mention.spans[each], point.roles) for each in point.voters}
        common = set.intersection(*[{end.id for _, end in links} for links in ends.values()])
        return [part for _, end in ends[name] if end.id not in common for part in end.spans[name].at]
    if point.kind != "boundary":
        return list(span.at)
    offered = [_characters(each) for voter, each in mention.spans.items() if voter in point.voters]
    runs: list[Range] = []
    for offset in sorted(_characters(span) - set.intersection(*offered)):
        continues = runs and runs[-1][1] == offset
        runs.append((runs.pop()[0] if continues else offset, offset + 1))
    return runs


def _characters(span: Span) -> set[int]:
    return {offset for start, end in span.at for offset in range(start, end)}
