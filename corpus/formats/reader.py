"""Reads files, folders and zips in any format.

reading = read([Path("reviews.csv")])
for review in reading.corpus.reviews: ...
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus.errors import Refusal
from corpus.formats import joins
from corpus.formats.findings import Findings
from corpus.formats.options import Options, Parsed
from corpus.formats.recognition import recognise
from corpus.formats.registry import READERS
from corpus.formats.sources import Progress, Source
from corpus.languages import names
from corpus.values import Corpus, Review


class Reading:
    """A corpus that is checked and cut as it is iterated, so that only one review at a time need be held whole.

    The end of an iteration raises `Unreadable` if anything was wrong. Only then are the `findings` complete.
    `close` it before its files are deleted.
    """

    def __init__(self, format: str, parsed: Parsed, findings: Findings, source: Source, language: str = "") -> None:
        self.format, self.findings, self._language = parsed.format or format, findings, language
        self.scheme, self.count, self.columns = parsed.scheme, parsed.count, parsed.columns
        self.guidelines, self._drafts = parsed.guidelines, parsed.drafts
        self.repeats, self.close = parsed.repeats, source.close

    @property
    def corpus(self) -> Corpus:
        return Corpus(self.scheme, self, self.guidelines)

    @property
    def for_import(self) -> Corpus:
        """With only the tokens that the files give. A project cuts the others when it needs them."""
        return Corpus(self.scheme, self._reviews(tokens=False), self.guidelines)

    def __iter__(self) -> Iterator[Review]:
        return self._reviews(tokens=True)

    def _reviews(self, tokens: bool) -> Iterator[Review]:
        empty = True
        for review in joins.completed(self._drafts(), self.findings, self._language, tokens):
            empty = False
            yield review
        if empty and self.format != "corpus":
            raise Refusal("The files hold no review with any text.")


def read(
    paths: Sequence[Path], options: Options | None = None, neighbours: bool = False, progress: Progress | None = None
) -> Reading:
    """With `neighbours`, a project on disk may use files outside the given paths, such as `../basedata/`."""
    options, findings = options or Options(), Findings()
    language = names.chosen(options.language)
    source = Source(paths, neighbours, progress)
    try:
        name, files = recognise(source, options, findings)
        return Reading(name, READERS[name](files, options, findings), findings, source, language)
    except BaseException:
        source.close()
        raise
