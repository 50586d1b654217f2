"""What can be told about each word of a sentence from the lexicon and its neighbours, before any training."""

from functools import cache, lru_cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from corpus.languages.words import is_english
from corpus.lexicon.entries import OBJECTIVE, PARTS, shipped
from corpus.suggestions.passages import Passage
from corpus.values import Range, Review

NOUNS = frozenset({"noun", "name"})
FOREIGN = "foreign"  # the tag of every word in another language
_OPEN_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_DETERMINERS = frozenset({"article", "possessive", "quantifier", "demonstrative", "adjective", "of", "preposition"})
_BEFORE_VERB = frozenset({"speaker", "you", "pronoun", "modal", "to", "do", "relative"})
_COPULAS = frozenset({"be", "pronoun_is", "speaker_is", "degree"})


class Word(Struct, frozen=True, gc=False):
    at: Range
    text: str  # in lower case
    base: str
    tag: str  # a part of speech, a closed class from words.toml, or the punctuation mark itself
    score: float
    band: str  # how subjective the lexicon finds it, from 0 to 4
    field: str
    uses: str
    shape: str
    in_topic: bool

    @property
    def is_word(self) -> bool:
        return len(self.tag) > 1 or not self.text.isascii()

    @property
    def side(self) -> str:
        return ("+" if self.score > 0 else "-") + self.band


EDGE = Word((0, 0), "|", "|", "|", 0, "0", "", "0000", "", False)  # stands beyond each end of a sentence


@cache
def listed(table: str) -> dict[str, str]:
    """Word → the name of its list, in one table of words.toml."""
    tables = msgspec.toml.decode(files("corpus.suggestions.builtin").joinpath("words.toml").read_bytes())
    return {word: name for name, words in tables[table].items() for word in words.split()}


def words_of(review: Review, passage: Passage) -> list[Word]:
    """In the positions of the passage's words, so the first is EDGE."""
    tokens = passage.words[1:]
    written = [review.text[first:last] for first, last in tokens]
    texts = [each.lower().replace("’", "'") for each in written]
    topic = set(review.topic.lower().split())
    if not is_english(review.language):
        shapes = [_shape(each, first=index == 0) for index, each in enumerate(written)]
        return [EDGE, *(_foreign(*word, topic) for word in zip(tokens, texts, shapes, strict=True))]
    words = [EDGE]
    context = "|"
    for index, (at, text) in enumerate(zip(tokens, texts, strict=True)):
        base, score, band, field, uses = _known(text)
        shape = _shape(written[index], first=index == 0)
        tag = _tag(text, uses, shape, context, texts[index + 1] if index + 1 < len(texts) else ".")
        if text in listed("classes"):
            score, band, field = 0.0, "0", ""
        words.append(Word(at, text, base, tag, score, band, field, uses, shape, text in topic))
        # Adverbs and negations come between a word and what decides its class: "would not really recommend".
        if tag not in ("adverb", "negation") and not (tag == "degree" and context in _BEFORE_VERB):
            context = tag
        elif text.endswith("n't") and text != "n't":
            context = "be" if text.startswith(("is", "are", "was", "were")) else "do"
    return words


def _foreign(at: Range, text: str, shape: str, topic: set[str]) -> Word:
    """A word in another language than English, on which the lexicon and the priors must have nothing to say."""
    tag = FOREIGN if any(map(str.isalpha, text)) else "number" if any(map(str.isdigit, text)) else text[:1]
    return Word(at, text, text, tag, 0.0, "0", "", "0000", shape, text in topic)


@lru_cache(maxsize=50_000)
def _known(text: str) -> tuple[str, float, str, str, str]:
    """A word's base form, score, band, semantic field and uses."""
    readings = shipped().readings(text.removesuffix("'s"))
    if not readings:
        return text, 0.0, "0", "", "0000"
    uses = "".join(str(max(entry.use(part) * (part in parts) for entry, parts in readings)) for part in PARTS)
    if text.endswith("ly") and readings[0][1] == "a":
        uses = "0001"
    own, (commonest, _) = readings[0][0], max(readings, key=lambda reading: reading[0].use(reading[1]))
    # “Liked” has an entry of its own, and is still as sure as its seed.
    seed = own.label != OBJECTIVE and any(entry.seed and entry.label == own.label for entry, _ in readings)
    band = 4 if seed else sum(abs(own.score) >= edge for edge in (0.15, 0.25, 0.45))
    return commonest.term, own.score, str(band), commonest.field, uses


def _shape(written: str, first: bool) -> str:
    if written.isupper() and len(written) > 1:
        return "AA"
    return "Aa" if written[:1].isupper() and not first else "a-a" if "-" in written else "a"


def _tag(text: str, uses: str, shape: str, context: str, following: str) -> str:
    """The commonest part of speech, unless the neighbours speak for another."""
    classes = listed("classes")
    if text in classes:
        return classes[text]
    if not any(character.isalpha() for character in text):
        return "number" if any(character.isdigit() for character in text) else text[:1]
    if uses == "0000":
        return "name" if shape in ("AA", "Aa") else "adjective" if shape == "a-a" else "noun"
    odds = {part: int(use) for part, use in zip(PARTS, uses, strict=True) if use != "0"}
    noun_follows = following not in classes and _known(following)[4][0] >= max(_known(following)[4][1:] + "1")
    leanings = {
        "n": 2 * (context in _DETERMINERS and not noun_follows) + 3 * (classes.get(following) in ("be", "of")),
        "v": 5 * (context in _BEFORE_VERB or context == "have") - 5 * (context in _DETERMINERS - {"demonstrative"}),
        "a": 4 * (context in _COPULAS) + 2 * noun_follows + 0.5,
        "r": 0,
    }
    part = max(odds, key=lambda part: odds[part] + leanings[part])
    return "name" if shape == "Aa" and part == "n" else _OPEN_CLASSES[part]
