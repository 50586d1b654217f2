from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

import msgspec

from annotator.transfer import exports, imports, last_choices, uploads
from annotator.transfer.models import Receipt
from corpus.errors import Refusal
from corpus.formats import reader
from corpus.formats.findings import Findings
from corpus.formats.options import Options
from corpus.formats.owners import Ownership
from corpus.jobs import files
from corpus.jobs.running import Run, job_task
from corpus.store import matches
from corpus.values import Corpus

READING = "Reading the files"


@job_task
def preview_upload(run: Run, upload: int, options: dict[str, Any], recall: bool = False) -> dict[str, Any]:
    """With `recall`, a table is read as the last one with the same columns was."""
    run.progress(0, 0, READING)
    with uploads.unpacked(run.project, upload) as paths:
        result = _preview(run, paths, options)
        if recall and (last := last_choices.for_files(run.project, result)) and last.options != options:
            again = _preview(run, paths, last.options)
            if last.suits(again):
                return again | {"recalled": True}
        return result


def _preview(run: Run, paths: list[Path], options: dict[str, Any]) -> dict[str, Any]:
    try:
        read = _read(run, paths, options)
    except Refusal as refusal:
        return _result(imports.Preview(errors=imports.errors_of(refusal))) | {"options": options}
    with closing(read), TemporaryFile() as kept:
        preview = imports.preview(run.project, read, kept, lambda n: run.progress(n, read.count, "Checking reviews"))
        result = _result(preview) | {"options": options}
        if preview.errors:
            return result
        kept.seek(0)
        return result | {"kept": files.store(run.project, "previewed reviews", kept).pk}


@job_task
def import_upload(run: Run, upload: int, options: dict[str, Any], ownership: dict[str, Any]) -> dict[str, Any]:
    run.progress(0, 0, READING)
    with uploads.unpacked(run.project, upload) as paths, closing(_read(run, paths, options)) as read:
        return _import(run, read.for_import, read.format, read.count, ownership, read.findings)


@job_task
def import_previewed(run: Run, preview: int, ownership: dict[str, Any], **_: object) -> dict[str, Any]:
    result = run.project.jobs.get(pk=preview).result
    seen = msgspec.convert(result, imports.Preview)
    # These are found again, as they depend on whose work it is now said to be, and on what the project holds by now.
    lasting = [each for each in seen.findings if each.level not in ("problem", "kept")]
    findings = Findings(each for each in lasting if each.message not in (matches.MATCHED, matches.RENAMED))
    with uploads.fetched(run.project, result["kept"]) as kept:
        corpus = Corpus(seen.scheme or run.project.scheme, imports.kept_reviews(kept), seen.guidelines)
        return _import(run, corpus, seen.format, seen.summary.reviews, ownership, findings)


def _read(run: Run, paths: list[Path], options: dict[str, Any]) -> reader.Reading:
    chosen = msgspec.convert(options, Options)
    return reader.read(paths, chosen, progress=lambda done, total: run.progress(done, total, READING))


def _import(
    run: Run, corpus: Corpus, format: str, count: int, ownership: dict[str, Any], findings: Findings
) -> dict[str, Any]:
    owners = msgspec.convert(ownership, Ownership)
    receipt = Receipt(project=run.project, job=run.job, title=run.job.title, by=run.job.by)
    done = imports.import_reviews(
        receipt, corpus, format, owners, findings, lambda n: run.progress(n, count, "Importing"), run.check
    )
    return _result(done) | {"notes": [done.outcome, *map(str, done.findings)]}


@job_task
def export_project(run: Run, selection: dict[str, Any]) -> dict[str, Any]:
    chosen = msgspec.convert(selection, exports.Selection)
    export = exports.Export(run.project, run.project.members.get(name=run.job.by), chosen)
    with TemporaryFile() as out:
        losses = export.write(cast(BinaryIO, out), progress=partial(run.progress, message="Writing reviews"))
        out.seek(0)
        file = files.store(run.project, chosen.file_name(run.project), out)
    summary, told = export.summary, [*export.findings, *losses]
    notes = [f"Exported {summary}.", *map(str, told)]
    return _result({"file": file.pk, "name": file.name, "summary": summary, "findings": told, "notes": notes})


def _result(value: object) -> dict[str, Any]:
    # PostgreSQL cannot store NUL, which a message may quote from a bad file.
    encoded = msgspec.json.encode(value).replace(b"\\\\", b"\\u005c").replace(b"\\u0000", b"\\ufffd")
    return msgspec.json.decode(encoded, type=dict[str, Any])
