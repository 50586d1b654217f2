"""Numbers a project's tokens, span words and tags, and looks them up."""

from collections.abc import Collection, Iterable
from hashlib import blake2b
from itertools import chain

from annotator.search.models import Term
from corpus.parts import batches
from corpus.store.sql import marks, query

ANY = "\0"  # no text can hold it
_CHUNK = 10_000  # parameters in one statement
_ROWS = 1000  # written at a time, while saves wait


class Numbering(dict[str, int]):
    """The numbers of one kind of term, as far as they have been asked for."""

    def __init__(self, project_id: int, kind: Term.Kind) -> None:
        self.project_id, self.kind = project_id, kind

    def look_up(self, texts: Iterable[str]) -> dict[int, str]:
        """Learns the numbers that these texts have, and returns the other texts by their digests."""
        missing = {_digest(text): text for text in set(texts).difference(self)}
        digests = list(missing)
        for start in range(0, len(digests), _CHUNK):
            chunk = digests[start : start + _CHUNK]
            sql = f"SELECT digest, id FROM search_term WHERE project_id = %s AND kind = %s AND digest IN {marks(chunk)}"
            for digest, pk in query(sql, [self.project_id, self.kind.value, *chunk]):
                self[missing.pop(digest)] = pk
        return missing

    def add(self, texts: Iterable[str]) -> None:
        new = self.look_up(texts)
        # Another process may be adding the same terms. One order rules out deadlock.
        for keys in batches(sorted(new), _ROWS):
            rows = [(self.project_id, self.kind.value, key, new[key]) for key in keys]
            values = ", ".join([marks(rows[0])] * len(rows))
            sql = f"""INSERT INTO search_term (project_id, kind, digest, text) VALUES {values}
                ON CONFLICT DO NOTHING RETURNING text, id"""
            self.update(query(sql, list(chain.from_iterable(rows))))
        self.look_up(new.values())


def matching(project_id: int, kind: Term.Kind, patterns: Collection[str]) -> list[int]:
    """The numbers of the terms that match any of the patterns, in which ANY stands for any characters."""
    plain = Numbering(project_id, kind)
    plain.look_up(pattern for pattern in patterns if ANY not in pattern)
    escapes = str.maketrans({"!": "!!", "%": "!%", "_": "!_", ANY: "%"})
    likes = [pattern.translate(escapes) for pattern in patterns if ANY in pattern]
    if not likes:
        return list(plain.values())
    any_like = " OR ".join(["text LIKE %s ESCAPE '!'"] * len(likes))
    sql = f"SELECT id FROM search_term WHERE project_id = %s AND kind = %s AND ({any_like})"
    return [*plain.values(), *[pk for (pk,) in query(sql, [project_id, kind.value, *likes])]]


def texts_of(numbers: Collection[int]) -> dict[int, str]:
    return dict(Term.objects.filter(pk__in=numbers).values_list("pk", "text"))


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
