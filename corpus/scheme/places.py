"""Names the parts of a scheme: span types, attributes, values and links."""

from msgspec import Struct

from corpus.scheme.attributes import Attribute
from corpus.scheme.definition import REVIEW, SENTENCE, Role, Scheme
from corpus.scheme.titles import title_of


class Place(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Names a span type, or an attribute, value or link of it. `type` may also be `REVIEW` or `SENTENCE`."""

    type: str = SENTENCE
    attribute: str = ""
    value: str = ""
    link: str = ""

    @property
    def name(self) -> str:
        return self.link or self.value or self.attribute or self.type

    @property
    def place(self) -> "Place":
        """The place alone, without what a subclass says about it."""
        return Place(self.type, self.attribute, self.value, self.link)

    def siblings(self, scheme: Scheme) -> dict[str, str]:
        """The names that the scheme has in this place, this one's among them if it exists, each with its title."""
        attributes = attributes_of(scheme, self.type)
        if self.value:
            return {value: value for each in attributes if each.name == self.attribute for value in each.values}
        parts = links_of(scheme, self.type) if self.link else attributes if self.attribute else scheme.spans
        return {part.name: title_of(part) for part in parts}

    def exists(self, scheme: Scheme) -> bool:
        if self.link and (self.attribute or self.value):
            return False
        return self.name in self.siblings(scheme)

    def title(self, scheme: Scheme) -> str:
        if self == Place(REVIEW) or self == Place(SENTENCE):
            return "Whole review" if self.type == REVIEW else "Sentences"
        return self.siblings(scheme).get(self.name, self.name)

    def owner_in_words(self, scheme: Scheme) -> str:
        return {REVIEW: "reviews", SENTENCE: "sentences"}.get(self.type) or Place(self.type).title(scheme)

    def in_words(self, scheme: Scheme) -> str:
        title, owner = self.title(scheme), self.owner_in_words(scheme)
        if self.link:
            return f"the link “{title}” of {owner}"
        if self.value:
            return f"the value “{title}” of {Place(self.type, self.attribute).title(scheme)} ({owner})"
        return f"the attribute “{title}” of {owner}" if self.attribute else f"the span type “{title}”"


def attributes_of(scheme: Scheme, owner: str) -> tuple[Attribute, ...]:
    return scheme.owners.get(owner, ())


def links_of(scheme: Scheme, owner: str) -> tuple[Role, ...]:
    return scheme.types[owner].links if owner in scheme.types else ()
