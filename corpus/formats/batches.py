"""Reviews on their way between processes."""

from collections.abc import Sequence
from functools import cached_property

import msgspec

from corpus.formats import corpus_file
from corpus.values import Review

_decode = msgspec.json.Decoder(Review).decode_lines


class Batch:
    """A few complete reviews. They travel as lines of a corpus file, which is several times quicker than pickling.

    Either form is made from the other only if it is asked for.
    """

    def __init__(self, content: Sequence[Review] | bytes) -> None:
        self._content = content

    @cached_property
    def reviews(self) -> Sequence[Review]:
        return _decode(self._content) if isinstance(self._content, bytes) else self._content

    @cached_property
    def lines(self) -> bytes:
        return self._content if isinstance(self._content, bytes) else b"".join(map(corpus_file.line, self._content))

    def __reduce__(self) -> tuple[type["Batch"], tuple[bytes]]:
        return Batch, (self.lines,)
