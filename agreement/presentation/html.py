"""A report as HTML. The site's page and the download come from the same template."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from agreement.presentation import cells, overviews, summary, tables
from agreement.presentation.heat_map import heat_map
from agreement.presentation.methods import methods
from agreement.presentation.plot import plot
from agreement.reports.figures import Figures, Report
from agreement.reports.selection import Selection


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("frontend", "templates/reports/shared"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared: dict[str, Any] = {"cells": cells, "overviews": overviews, "summary": summary, "tables": tables}
    environment.globals |= shared | {"heat_map": heat_map, "methods": methods, "plot": plot}
    return environment


def body(report: Report, shown: Figures | None, link: Callable[[Selection], str]) -> str:
    """One comparison, for the site. `link` gives the address of a cell's disagreements."""
    return _environment().get_template("body.jinja").render(report=report, shown=shown, others=[], link=link)


def document(report: Report, title: str) -> str:
    """Every comparison, in one file that needs nothing else."""
    static = files("frontend") / "static"
    sheets = ("site.css", "frame.css", "parts.css", "reports/report.css")
    style = "".join(static.joinpath(name).read_text(encoding="utf-8") for name in sheets)
    template = _environment().get_template("document.jinja")
    shown, others = report.first, report.printed[1:]
    return template.render(report=report, shown=shown, others=others, link=None, title=title, style=style)
