"""What reading or writing has to tell: errors, and whatever was skipped, repaired or lost."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from corpus.errors import Refusal

Level = Literal["error", "skipped", "repaired", "kept", "note", "problem", "lost"]
MAX_PLACES = 200  # kept for each finding; all are counted
MAX_ERRORS = 200


class Finding(Struct):
    level: Level
    message: str
    count: int = 0
    places: list[str] = []

    def where(self, limit: int = MAX_PLACES) -> str:
        """The places, naming a file once: `a.csv, line 3, line 9`."""
        parts, previous = [], None
        for place in self.places[:limit]:
            file, _, rest = place.partition(", ")
            short = place if len(file) < 80 else "/".join(["…", *place.split("/")[-3:]])
            parts.append(rest if rest and file == previous else short)
            previous = file
        return ", ".join(parts) + (" …" if parts and self.count > len(parts) else "")

    def __str__(self) -> str:
        if self.level == "error":
            return f"{self.where(10)}: {self.message}" if self.places else self.message
        count = f" ({self.count:,})" if self.count > 1 or self.level != "note" else ""
        where = self.where(MAX_PLACES if self.level == "skipped" else 3)
        return f"{self.level.capitalize()}: {self.message}{count}{': ' if where else ''}{where}"


class Unreadable(Refusal):
    """Names every error that was found, so that all can be put right at once."""

    def __init__(self, errors: list[Finding]) -> None:
        super().__init__("\n".join(map(str, errors)))
        self.errors = errors


class Findings:
    def __init__(self, earlier: Iterable[Finding] = ()) -> None:
        self._found = {(finding.level, finding.message): finding for finding in earlier}
        self.errors: list[Finding] = []

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._found.values())

    def add(self, level: Level, message: str, place: str = "", count: int = 1) -> None:
        if not count:
            return
        if (finding := self._found.get((level, message))) is None:
            finding = self._found[level, message] = Finding(level, message)
            if level == "error":
                self.errors.append(finding)
        finding.count += count
        if place and len(finding.places) < MAX_PLACES and place not in finding.places[-1:]:
            finding.places.append(place)
        if len(self.errors) >= MAX_ERRORS:
            raise Unreadable([*self.errors, Finding("error", f"Reading stopped after {MAX_ERRORS} errors.")])

    def extend(self, later: Iterable[Finding]) -> None:
        """Takes in what was found in one part of the work."""
        for finding in later:
            for place in finding.places:
                self.add(finding.level, finding.message, place)
            self.add(finding.level, finding.message, count=finding.count - len(finding.places))

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Records a refusal as an error at this place, and lets reading go on."""
        try:
            yield
        except Unreadable:
            raise
        except Refusal as refusal:
            self.add("error", str(refusal), place)

    def refuse_if_errors(self) -> None:
        if self.errors:
            raise Unreadable(self.errors)
