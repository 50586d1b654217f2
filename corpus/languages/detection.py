"""Detects languages with CLD3. It is unreliable on a few words, so the other texts of an upload help to decide."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from corpus.languages.names import ENGLISH, code_of, titles
from corpus.languages.words import words_in

SAMPLE = 400  # characters of a text that the library sees
_GLANCE = 160  # characters in which plain English is looked for
_ENOUGH = 80  # bytes, from which the library is believed on a text alone
_FEW_WORDS = 3  # up to which it is not asked
_SURE = 0.9
_LATIN = "LATIN"

# Common in English reviews, and rare in any other language. Looking for them takes a fraction of the library's time.
_ENGLISH = b"""
    can't i'm i've wasn't isn't won't know need make made got going out who how why while anyone everyone
    everything nothing well much many other any its him them these those people work worth right
    the and with this that it it's you your they their she our my were have has would could should did does don't
    didn't not but very really too from about after before because when then than what which there here only just
    ever never always again good great nice love loved awesome amazing awful worst highly recommend friendly helpful
    works thanks
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_SHARED_WORDS = frozenset(b"i a an is was are be of to in on at as for by we so all had will".split())  # with others
_PUNCTUATION = bytes.maketrans(b'.,!?;:()"-', b" " * 10)
_NOISE = re.compile(r"(?:https?://|www\.)\S+|<[^<>]*>")
_OTHER_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


class Detector:
    """For the texts of one upload, which it takes in batches."""

    def __init__(self) -> None:
        self._seen: dict[str, Counter[str]] = defaultdict(Counter)  # by script, the languages that were certain

    def languages(self, texts: Sequence[str]) -> list[str]:
        found: list[str] = []
        doubtful: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            script, language = _alone(text)
            found.append(language)
            if language:
                self._seen[script][language] += 1
            else:
                doubtful[script].append(position)
        for script, positions in doubtful.items():
            usual = self._usual(script, [texts[position] for position in positions])
            for position in positions:
                found[position] = self._own(script, texts[position], usual) or usual
        return found

    def _usual(self, script: str, texts: list[str]) -> str:
        """The language of the doubtful texts in one script: that of them all together, or else the upload's."""
        seen = self._seen[script] if script else sum(self._seen.values(), Counter())
        if script == "CJK":
            # Japanese is written without kana only in a short phrase.
            return "ja" if self._seen["KANA"].total() > seen.total() else "zh"
        together = " ".join(dict.fromkeys([text[:SAMPLE] for text in texts]))
        language = _alone(together)[1]
        if language and (not seen or language in seen or words_in(language).openers):
            return language
        if seen:
            return seen.most_common(1)[0][0]
        return ENGLISH if script in ("", _LATIN) else _guess(together, 0)

    def _own(self, script: str, text: str, usual: str) -> str:
        """The library's guess at a doubtful text, if something else speaks for it too."""
        if not script or len(text.split(maxsplit=_FEW_WORDS)) <= _FEW_WORDS:
            return ""
        words = set(text[:SAMPLE].lower().split())
        hinted = [language for language, common in _common_words(usual) if len(common & words) > 1]
        possible = {*hinted, *self._seen[script]} - {usual}
        language = _guess(text, _SURE) if possible else ""
        return language if language in possible else ""


def detect(text: str) -> str:
    """The language of a text that stands alone."""
    return Detector().languages([text])[0]


def _alone(text: str) -> tuple[str, str]:
    """A text's script, and its language if that is certain."""
    script = _script(text[:SAMPLE])
    if script == "KANA":
        return script, "ja"
    if script == _LATIN and _is_plain_english(text):
        return script, ENGLISH
    is_long = len(text[:SAMPLE].encode(errors="replace")) >= _ENOUGH
    if script == "CJK":
        return script, "zh" if is_long or not _could_be_japanese(text) else ""
    return script, _guess(text, _SURE) if script and is_long else ""


def _script(text: str) -> str:
    """As Unicode's names of letters begin, or KANA for Japanese. Empty if there are no letters."""
    if not text.isascii() and (letters := _OTHER_LETTER.findall(text)):
        scripts = Counter([unicodedata.name(letter, "").partition(" ")[0] for letter in letters[:60]])
        kana = scripts.pop("HIRAGANA", 0) + scripts.pop("KATAKANA", 0)
        # Brand names in Latin letters are everywhere, so each of their words counts as one letter.
        if len(letters) > len(_LATIN_WORD.findall(text)):
            return "KANA" if 10 * kana > scripts.total() else scripts.most_common(1)[0][0]
    return _LATIN if _LATIN_WORD.search(text) else ""


def _could_be_japanese(text: str) -> bool:
    """Japan's own encoding lacks most simplified characters, and many others that are common in Chinese."""
    letters = "".join(_OTHER_LETTER.findall(text))
    return "，" not in text and b"?" not in letters.encode("cp932", errors="replace")


def _is_plain_english(text: str) -> bool:
    words = text[:_GLANCE].encode(errors="replace").lower().translate(_PUNCTUATION).split()
    english = len(_ENGLISH_WORDS.intersection(words))
    # An English title in another language's review brings a word or two.
    if english >= 3 or 5 * english >= len(words) > 0:
        return True
    return english == 2 and len(_SHARED_WORDS.intersection(words)) >= 3


def _guess(text: str, least_probability: float) -> str:
    result = _verdict(text[:SAMPLE])
    # It has codes such as ru-Latn, which it mostly gives to misspelt English.
    believed = result.probability >= least_probability and "-" not in result.language
    return code_of(result.language) if believed else ""


@lru_cache(maxsize=256)  # a doubtful text is asked about up to three times
def _verdict(sample: str) -> Any:
    return _library().FindLanguage(_NOISE.sub(" ", sample).encode(errors="replace").decode())


@cache
def _common_words(usual: str) -> list[tuple[str, frozenset[str]]]:
    """For each language that has lists, the words that tell it from the usual one."""
    lists, shared = [(language, words_in(language)) for language in titles()], words_in(usual).openers
    return [(language, (words.openers | words.articles) - shared) for language, words in lists if words.openers]


@cache
def _library() -> Any:
    import gcld3

    return gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=3 * SAMPLE)
