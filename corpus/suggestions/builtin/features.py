"""The features of a word, of a pair of words and of a sentence. `priors.py` gives some of them first weights."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

from corpus.scheme.attributes import Answers, as_text
from corpus.suggestions.builtin.linear import Features
from corpus.suggestions.builtin.words import EDGE, NOUNS, Word, listed
from corpus.suggestions.passages import IMPLICIT, Extent

REACH = 15  # words between a span and what it is linked to, at most
NEAR = 4  # words on each side of a span that tell most about it
_BREAKS = frozenset({",", ";", ":", "(", ")", "-", ".", "but", "subordinator"})
_FILLERS = frozenset({"adverb", "degree", "negation", "article", "adjective", "possessive"})
_PHRASE = _FILLERS | NOUNS


def of_words(words: list[Word]) -> list[Features]:
    """For each word, what speaks for its being in a span."""
    padded = [EDGE, EDGE, *words, EDGE, EDGE]
    tags, bands = [word.tag for word in words], [word.band for word in words]
    strongest = max(bands, default="0")
    rivals = min(3, sum(each >= "3" for each in bands))
    length = min((len(words) - 1).bit_length(), 6)
    found, clause, subject = [], "|", "|"
    for index, word in enumerate(words):
        before2, before, _, after, after2 = padded[index : index + 5]
        tag, level, side = word.tag, word.band, word.side
        features = [
            "bias",
            f"word={word.text}",
            f"base={word.base}",
            f"stem={word.text[:5]}",
            f"tag={tag}",
            f"band={level}",
            f"side={side}",
            f"tag,band={tag},{level}",
            f"tag,side={tag},{side}",
            f"field={word.field}",
            f"common={tag},{max(word.uses)}",
            f"ending={word.text[-3:]}",
            f"shape={word.shape}",
            f"topic={word.in_topic}",
            f"-1={before.text}",
            f"+1={after.text}",
            f"-1tag={before.tag}",
            f"+1tag={after.tag}",
            f"-1tag,tag={before.tag},{tag}",
            f"tag,+1tag={tag},{after.tag}",
            f"-2tags={before2.tag},{before.tag},{tag}",
            f"+2tags={tag},{after.tag},{after2.tag}",
            f"around={before.tag},{tag},{after.tag}",
            f"-1word={before.text},{word.base}",
            f"+1word={word.base},{after.text}",
            f"-1band={before.band},{tag}",
            f"+1band={after.band},{tag}",
            f"+1field={after.field},{tag}",
            f"strongest={level},{strongest}",
            f"rivals={rivals}",
            f"length={length}",
            f"place={min((index - 1).bit_length(), 5)}",
            f"clause={clause}",
            f"subject={subject},{tag}",
        ]
        if before.text in listed("modifiers"):
            features.append(f"modified={tag}")
        if word.text in listed("modifiers") and after.tag in ("adjective", "adverb", "verb"):
            features.append("modifies")
        if word.base in listed("strength") or word.text in listed("strength"):
            features.append("graded")
        recent = tags[max(0, index - 3) : index]
        if "negation" in recent:
            features.append(f"negated={tag}")
        if "be" in recent or "pronoun_is" in recent:
            features.append(f"predicate={tag}")
        if word.text == "like" and before.tag not in ("speaker", "negation", "degree", "do"):
            features.append("comparison")
        found.append(features)
        if tag in ("but", "subordinator", "relative"):
            clause = word.text
        if tag in ("speaker", "you", "pronoun", "pronoun_is", "speaker_is", "demonstrative"):
            subject = tag
    return found


def of_links(words: list[Word], alone: list[Features], extent: Extent) -> dict[int, Features]:
    """For each word to which a span might link, what speaks for that. `alone` are the words' own features."""
    if extent == IMPLICIT:
        return {i: ["bias", *(f"implicit,{each}" for each in alone[i])] for i in range(1, len(words))}
    first, after = extent
    head = max(words[first:after], key=lambda each: abs(each.score))
    setting = _nearest(words[max(0, first - 5) : first][::-1], _FILLERS)  # what governs the span
    near = [*range(max(1, first - REACH), first), *range(after, min(len(words), after + REACH))]
    return {index: _of_link(words, extent, head, setting, index) for index in near if words[index].is_word}


def _of_link(words: list[Word], extent: Extent, head: Word, setting: str, index: int) -> Features:
    """What speaks for a link from a span to the word at `index`."""
    word = words[index]
    before, after = words[index - 1], words[index + 1] if index + 1 < len(words) else EDGE
    way, between = ("<", words[index + 1 : extent[0]]) if index < extent[0] else (">", words[extent[1] : index])
    gap = len(between) if len(between) < 4 else 2 + len(between).bit_length()
    tags = [each.tag for each in between]
    kind = "noun" if word.tag in NOUNS else word.tag
    if kind == "noun" and after.tag in NOUNS:
        kind = "compound"
    elif kind == "demonstrative" and after.tag in (*NOUNS, "adjective"):
        kind = "article"
    nouns = min(3, tags.count("noun") + tags.count("name") + tags.count("pronoun"))
    path = [tag for tag in tags if tag not in _FILLERS]
    route = ",".join(path) if len(path) < 4 else "far"
    role = "thing" if kind in ("noun", "pronoun", "pronoun_is", "demonstrative") else "other"
    # What governs the word's phrase, and what follows that phrase.
    leader = _nearest(words[max(0, index - 5) : index][::-1], _PHRASE)
    following = _nearest(words[index + 1 : index + 5], {"adverb", "degree", "negation"})
    subject = following in ("be", "have", "do", "modal", "verb") and leader not in ("preposition", "of", "to")
    features = [
        "bias",
        f"word={word.text}",
        f"base={word.base}",
        f"kind={kind}",
        f"field={word.field}",
        f"shape={word.shape},{kind}",
        f"topic={word.in_topic},{role}",
        f"band={word.band}",
        f"gap={way}{gap}",
        f"kind,gap={kind},{way}{gap}",
        f"head,way={head.tag},{way},{role}",
        f"head,word={head.base},{way},{role}",
        f"route={role},{way}{route}",
        f"head,route={head.tag},{role},{way}{route}",
        f"nouns={role},{way}{nouns}",
        f"breaks={min(2, sum(map(_BREAKS.__contains__, tags)))}",
        f"-1={before.text}",
        f"+1={after.text}",
        f"-1tag={before.tag},{way},{role}",
        f"+1tag={after.tag},{way},{role}",
        f"setting={setting},{way},{role}",
        f"setting,nouns={setting},{way},{kind},{nouns}",
        f"subject={subject},{way},{role}",
        f"next={following},{way},{role}",
        f"led={leader},{way},{role}",
        f"topic,way={word.in_topic},{word.shape},{way},{role}",
        f"base,way={word.base},{way}",
        *(f"between={way}{tag}" for tag in dict.fromkeys(tags)),
    ]
    if word.text in listed("modifiers") or word.tag == "negation":
        features.append(f"{'negation' if word.tag == 'negation' else 'degree'}={way}{gap}")
    return features


def _nearest(words: list[Word], skipped: Container[str]) -> str:
    for word in words:
        if word.tag not in skipped:
            return word.tag
    return "|"


def of_growth(words: list[Word], inside: int, outside: int) -> Features:
    """What speaks for a span that holds one word also holding its neighbour."""
    word, other, way = words[inside], words[outside], "<" if outside < inside else ">"
    return [
        "bias",
        f"tag={way}{other.tag}",
        f"tags={word.tag}{way}{other.tag}",
        f"word={way}{other.text}",
        f"from={word.text}{way}",
        f"words={word.text}{way}{other.text}",
        f"shapes={word.shape}{way}{other.shape}",
        f"topic={word.in_topic},{other.in_topic}",
        f"band={way}{other.band}",
    ]


def of_span(words: list[Word], pieces: Sequence[Extent], label: Answers) -> Features:
    """What the words of a span say about its values. An implicit one has those of its sentence."""
    own = words if IMPLICIT in pieces else _within(words, pieces)
    head = max(own, key=lambda each: abs(each.score))
    features = ["bias", f"side={head.side}", f"tag={head.tag}", f"topic={head.in_topic}", f"shape={head.shape}"]
    features += [f"label={name},{as_text(answer)}" for name, answer in label.items()]
    if any(word.tag == "negation" for word in own):
        features += ["negated", f"negated={head.side}"]
    for word in own:
        features += [f"word={word.text}", f"base={word.base}"]
        for table in ("strength", "modifiers"):
            if name := listed(table).get(word.text) or listed(table).get(word.base):
                features.append(f"{table}={name}")
    return list(dict.fromkeys(features))


def of_setting(words: list[Word], pieces: Sequence[Extent], ends: Sequence[Extent]) -> Features:
    """What the rest of the sentence says about a span's values, such as its category. `ends` are what it links to."""
    near = words[max(1, pieces[0][0] - NEAR) : pieces[-1][1] + NEAR]
    features = [f"sentence={word.base}" for word in words]
    features += [each for word in near for each in (f"near={word.base}", f"near,side={word.side}")]
    for word in _within(words, ends):
        features += [f"end={word.text}", f"end,base={word.base}", f"end,field={word.field}"]
    return list(dict.fromkeys(features))


def of_values(words: list[Word], pieces: Sequence[Extent], ends: Sequence[Extent], label: Answers) -> Features:
    """All that may tell a span's values."""
    return of_span(words, pieces, label) + of_setting(words, pieces, ends)


def _within(words: list[Word], extents: Iterable[Extent]) -> list[Word]:
    return [word for first, after in extents for word in words[first:after]]


def of_sentence(words: list[Word], topicless: bool) -> Features:
    features = ["bias", f"length={min((len(words) - 1).bit_length(), 6)}", f"topicless={topicless}"]
    for before, word in pairwise(words):
        features += [f"base={word.base}", f"tag,side={word.tag},{word.side}", f"tags={before.tag},{word.tag}"]
        features += ["topic"] * word.in_topic
    return list(dict.fromkeys(features))


def of_implicit(words: list[Word], has_explicit: bool) -> Features:
    """What speaks for a sentence holding an implicit span of a type."""
    return [*of_sentence(words, False), f"explicit={has_explicit}"]


def of_review(sentences: Iterable[list[Word]]) -> Features:
    features, balance = {"bias": None}, 0.0
    for words in sentences:
        for index, word in enumerate(words):
            negated = any(each.tag == "negation" for each in words[max(0, index - 3) : index])
            balance += -word.score if negated else word.score
            features |= dict.fromkeys([f"base={word.base},{negated}", f"words={words[index - 1].text},{word.text}"])
    return [*features, *(f"balance={balance > edge},{edge}" for edge in (-2, -1, -0.5, 0, 0.5, 1, 2, 4))]
