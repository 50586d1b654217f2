"""Brings other tools' offsets into our form: code points, in order, apart and not empty."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from corpus.formats.findings import Findings
from corpus.values import Range

_INSIDE_A_WORD = re.compile(r"(?<=\w)\w")
Recount = Callable[[Iterable[Range]], list[Range]]


class Quoted(NamedTuple):
    """A span as another tool gives it."""

    pieces: list[Range]
    words: str  # empty if the tool does not quote them
    place: str


def joined(pieces: Iterable[Range], text: str) -> tuple[Range, ...]:
    """A span's pieces in order. Those that overlap, or have only space between them, become one."""
    found: list[Range] = []
    for start, end in sorted(pieces):
        if found and not text[found[-1][1] : start].strip():
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        elif start < end:
            found.append((start, end))
    return tuple(found)


def widened(offset: int, text: str) -> tuple[Range, ...]:
    """Our spans cannot be empty, so an empty one is put on the word at or after its place, or else on the last."""
    words = [match.span() for match in re.finditer(r"\w+|\S", text[offset : offset + 1000])][:1]
    end = len(text.rstrip())
    return tuple([(offset + start, offset + stop) for start, stop in words]) or ((max(end - 1, 0), end),)


def code_points(text: str) -> Callable[[int], int]:
    """Turns an offset in UTF-16 units, as Java and JavaScript count, into one in code points."""
    return shifting([place + before for before, place in enumerate(_wide(text))], -1)


def in_code_points(text: str) -> Recount:
    """The same for many ranges at once."""
    return _recount(code_points(text)) if _wide(text) else list


def in_utf16(text: str) -> Recount:
    """The other way."""
    return _recount(shifting(wide, 1)) if (wide := _wide(text)) else list


def _wide(text: str) -> list[int]:
    """Where the characters are that take two UTF-16 units."""
    return [] if text.isascii() else [match.start() for match in re.finditer(r"[\U00010000-\U0010ffff]", text)]


def _recount(move: Callable[[int], int]) -> Recount:
    return lambda ranges: [(move(start), move(end)) for start, end in ranges]


def shifting(places: list[int], step: int) -> Callable[[int], int]:
    """Moves an offset by one step for each of these places before it."""
    return lambda offset: offset + step * bisect_left(places, offset)


def aligned(text: str, marks: Sequence[Quoted], file: str, findings: Findings) -> list[list[Range]]:
    """The pieces of each mark, counted as we count, and moved to its words if they miss them."""
    if all(_hits(text, mark.pieces, mark.words) for mark in marks):
        return [mark.pieces for mark in marks]
    countings = {
        name: [[(move(start), move(end)) for start, end in mark.pieces] for mark in marks]
        for name, move in _countings(text, any(mark.words for mark in marks)).items()
    }
    hits = {
        name: [_hits(text, pieces, mark.words) for pieces, mark in zip(counted, marks, strict=True)]
        for name, counted in countings.items()
    }
    best = max(hits, key=lambda name: sum(hits[name]))
    findings.add("repaired", f"texts whose offsets were counted {best}", file, bool(best))
    found = []
    for mark, pieces, hit in zip(marks, countings[best], hits[best], strict=True):
        if hit or not mark.words:
            found.append(pieces)
        elif moved := _on_words(text, pieces, mark.words):
            findings.add("repaired", "offsets that missed their words, moved to them", mark.place)
            found.append(moved)
        else:
            inside = pieces[-1][1] <= len(text)
            findings.add("repaired", "words that are not in the text, for which the offsets count", mark.place, inside)
            found.append(pieces)
    return found


def nearest(words: str, offset: int, text: str) -> Range | None:
    """The place closest to the offset where these words stand, however they are spaced."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    places = [match.span() for match in re.finditer(pattern, text)] if pattern else []
    return min(places, key=lambda place: abs(place[0] - offset), default=None)


def _countings(text: str, quoted: bool) -> dict[str, Callable[[int], int]]:
    """The ways in which a tool may have counted. Those of which the text shows no sign need words to prove them."""
    breaks = [match.start() for match in re.finditer(r"\r?\n", text)]
    found: dict[str, Callable[[int], int]] = {"": int, "in UTF-16 units": code_points(text)}
    if quoted:
        found["with a byte-order mark"] = lambda offset: max(offset - 1, 0)
    if "\r\n" in text:
        found["with line ends of one character"] = shifting([at - n for n, at in enumerate(breaks)], 1)
    if quoted:
        found["with line ends of two characters"] = shifting([at + n for n, at in enumerate(breaks)], -1)
    return found


def _hits(text: str, pieces: list[Range], words: str) -> bool:
    """Whether the pieces hold the words or, if none are given, begin and end as words do."""
    cuts = [text[start:end] for start, end in pieces]
    if words:
        return " ".join(cuts).split() == words.split()
    splits = any(offset > 0 and _INSIDE_A_WORD.match(text, offset) for piece in pieces for offset in piece)
    return pieces[-1][1] <= len(text) and not splits and all(cut == cut.strip() for cut in cuts)


def _on_words(text: str, pieces: list[Range], words: str) -> list[Range]:
    """Each piece but the last takes as many of the words as it covers."""
    waiting, found = words.split(), []
    for number, (start, end) in enumerate(pieces, 1):
        count = len(text[start:end].split()) if number < len(pieces) else len(waiting)
        place = nearest(" ".join(waiting[:count]), start, text)
        # Offsets that leave the text and are too wide for their words are damaged, not shifted.
        if place is None or (end > len(text) and end - start > 2 * len(words)):
            return []
        found.append(place)
        del waiting[:count]
    return found
