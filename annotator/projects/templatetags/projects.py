"""Template tags for this area's pages."""

from typing import Any

from django import template

from annotator.web.wording import GATE_TITLES, STATUS_TITLES, STEP_TITLES, task
from corpus.models import AnnotationSet

ACTION_TITLES = {
    "assign": "given the review again",
    "withdraw": "taken off",
    "set aside": "set aside",
    "take back": "taken back",
    "return": "taken off after lying idle",
    "open gate": "expression stage opened",
    "finish sentence": "finished the labels",
    "finish expression": "finished the expressions",
    "finish both": "finished",
    "finish second_pass": "finished the second pass",
    "reopen sentence": "labels reopened",
    "reopen expression": "expressions reopened",
    "reopen sentence and expression": "reopened",
    "reopen second_pass": "second pass reopened",
}

register = template.Library()
register.filter("action_title", lambda action: ACTION_TITLES.get(action, action))
register.filter("state_title", lambda state: STATUS_TITLES[state])
register.filter("step_name", lambda step: STEP_TITLES[step])
register.filter("task", task)
register.filter("sentences_opened", lambda gate: GATE_TITLES[gate])


@register.filter
def step_title(row: AnnotationSet) -> str:
    if row.aside:
        return "set aside"
    return "unfinished" if (row.kind, row.step) == ("gold", "both") else STEP_TITLES[row.step]


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


@register.inclusion_tag("projects/bar.html")
def state_bar(counts: dict[str, int]) -> dict[str, Any]:
    """One stacked bar of reviews by state, the finished ones first."""
    shown = {state: counts[state] for state in STATUS_TITLES if counts.get(state) and state != "excluded"}
    parts, start = [], 0
    for state, count in shown.items():
        parts.append({"state": state, "start": start, "count": count})
        start += count
    return {"parts": parts, "total": start}
