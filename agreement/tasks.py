from typing import Any

import msgspec

from agreement.reports import archive, newer_work, store
from agreement.reports.settings import Settings
from corpus.jobs.running import Run, job_task


@job_task
def make_report(run: Run, settings: dict[str, Any], hidden: list[int]) -> dict[str, Any]:
    chosen = msgspec.convert(settings, Settings).under(run.project.scheme)
    report, sources = store.report(run.project, chosen, set(hidden), run.progress)
    return {"report": archive.keep(run, report, sources).pk}


@job_task
def check_report(run: Run, report: int) -> dict[str, Any]:
    if kept := run.project.reports.filter(pk=report).first():
        _, unchecked = newer_work.sort_out(kept, newer_work.revisions(kept))
        newer_work.check(kept, unchecked, run.progress)
    return {}
