"""How counts and steps are put into words."""

from collections.abc import Sequence

from corpus.scheme.definition import Scheme
from corpus.status import Status

STATUS_TITLES: dict[Status, str] = {
    "gold": "Gold",
    "single": "Finished by one",
    "trained": "Training finished",
    "ready": "To adjudicate",
    "marking": "Being annotated",
    "waiting": "Waiting for the round's labels",
    "labels": "Labels to adjudicate",
    "labelling": "Being labelled",
    "open": "Needs annotators",
    "training": "Set aside for training",
    "new": "Not handed out",
    "excluded": "Excluded",
}
GATE_TITLES = {
    "agreed": "all annotators called evaluative (as in Toprak et al.)",
    "gold": "an adjudicator settled as evaluative",
    "own": "each annotator called evaluative (one pass, no waiting)",
}
STEP_TITLES = {
    "sentence": "labelling",
    "waiting": "waiting",
    "expression": "expressions",
    "both": "annotating",
    "second_pass": "second pass",
    "done": "finished",
    "withdrawn": "withdrawn",
}


def task(scheme: Scheme, step: str) -> str:
    """What an annotator does to one review in this step, as in “You …”."""
    if scheme.review:
        label = "label the review and its sentences" if scheme.sentence else "label the review"
    else:
        label = "label the sentences"
    mark = "mark the expressions"
    if step == "both" and scheme.has_labels and scheme.spans:
        return f"{label}{', and' if scheme.review and scheme.sentence else ' and'} {mark}"
    return mark if step == "expression" or not scheme.has_labels else label


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Names as in a sentence: “a, b and c”, or the first few “and 12 more”."""
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
