"""Reviews on their way between processes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import msgspec

from corpus.formats import corpus_file
from corpus.parts import batches
from corpus.values import Review

_decode = msgspec.json.Decoder(Review).decode


class Batch:
    """A few complete reviews. They travel as lines of a corpus file, which is several times quicker than pickling.

    Either form is made from the other only if it is asked for.
    """

    def __init__(self, content: Sequence[Review] | bytes) -> None:
        self._content = content

    def __iter__(self) -> Iterator[Review]:
        return map(_decode, self._content.splitlines()) if isinstance(self._content, bytes) else iter(self._content)

    @cached_property
    def reviews(self) -> Sequence[Review]:
        return list(self)

    @cached_property
    def lines(self) -> bytes:
        return self._content if isinstance(self._content, bytes) else b"".join(map(corpus_file.line, self._content))

    def __reduce__(self) -> tuple[type["Batch"], tuple[bytes]]:
        return Batch, (self.lines,)


def in_batches(reviews: Iterable[Review], size: int, held: bool) -> Iterator[Batch]:
    """Reviews that are not `held` in memory anyway wait as lines. As values they would crowd the processor's cache."""
    if held:
        return map(Batch, batches(reviews, size))
    return (Batch(b"".join(lines)) for lines in batches(map(corpus_file.line, reviews), size))
