"""Keeps uploaded files, as one stored zip, until a job reads them."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from corpus.errors import Refusal
from corpus.jobs import files
from corpus.jobs.models import StoredFile
from corpus.models import Project

MAX_UPLOAD_SIZE = 1024**3
TOO_LARGE = f"An upload may have at most {MAX_UPLOAD_SIZE >> 30} GB. Zip the files, or use `opinionate import`."


class Piece(NamedTuple):
    """A file: the next `size` bytes of a stream."""

    path: str
    size: int
    stream: IO[bytes]


def store(project: Project, pieces: list[Piece]) -> StoredFile:
    if sum(piece.size for piece in pieces) > MAX_UPLOAD_SIZE:
        raise Refusal(TOO_LARGE)
    paths = list(_distinct(piece.path for piece in pieces))
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for path, (_, left, stream) in zip(paths, pieces, strict=True):
                with archive.open(path, "w") as member:
                    while left and (data := stream.read(min(left, files.CHUNK_SIZE))):
                        left -= member.write(data)
                if left:
                    raise Refusal(f"The upload of {path} was cut short. Please try again.")
        packed.seek(0)
        first, *others = dict.fromkeys(path.partition("/")[0] for path in paths)
        return files.store(project, f"{first} and {len(others):,} more" if others else first, packed)


def _distinct(paths: Iterable[str]) -> Iterator[str]:
    """Relative paths that cannot lead out of a folder. A second file of one name goes into a numbered folder."""
    seen: set[str] = set()
    for number, path in enumerate(paths, 1):
        parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
        if not parts or ".." in parts or "\0" in path:
            raise Refusal(f"{path!r} cannot be the name of an uploaded file.")
        path = "/".join([str(number), *parts] if "/".join(parts) in seen else parts)
        seen.add(path)
        yield path


@contextmanager
def fetched(project: Project, file_id: int) -> Iterator[IO[bytes]]:
    if (file := project.files.filter(pk=file_id).first()) is None:
        raise Refusal("Uploads are kept for a day, and this one is gone. Please upload the files again.")
    with TemporaryFile() as copy:
        copy.writelines(files.chunks(file))
        copy.seek(0)
        yield copy


@contextmanager
def unpacked(project: Project, upload_id: int) -> Iterator[list[Path]]:
    """The uploaded files and folders, under their own names."""
    with TemporaryDirectory(prefix="opinionate-") as folder:
        with fetched(project, upload_id) as packed, zipfile.ZipFile(packed) as archive:
            try:
                archive.extractall(folder)
            except OSError as error:
                raise Refusal(f"The upload cannot be unpacked on the server: {error.strerror}.") from None
        yield sorted(Path(folder).iterdir())
