from typing import Any

from django.utils import timezone

from annotator.suggestions import learning, predicting, rest, trainings, upcoming, uptake
from annotator.suggestions.models import Training
from annotator.web.wording import counted
from corpus.jobs.running import Run, job_task
from corpus.parts import batches, share
from corpus.suggestions import llm
from corpus.suggestions.engines import DEFAULT

BATCH = 20  # reviews between two looks at whether the job was stopped
MOST_HELPERS = 3  # each holds the built-in model. An encoder is too large to hold twice


@job_task
def train(run: Run) -> dict[str, Any]:
    """A lead's request trains both the built-in engine and the chosen one. Unasked, only those that are behind."""
    project = run.project
    engine = learning.suggester(project).engine
    engines = (not run.job.by and learning.due(project, engine)) or list(dict.fromkeys([DEFAULT, engine]))
    reviews = trainings.teach(run, engines)
    if ids := upcoming.in_use(project):
        predicting.for_editor(project, ids, lambda done: run.progress(done, len(ids), "Renewing the suggestions"))
    learning.jobs(project).filter(by="", ended__isnull=False).delete()
    return {"reviews": reviews}


@job_task
def predict(run: Run, reviews: list[int]) -> dict[str, Any]:
    project = run.project
    predicting.for_editor(project, reviews, lambda done: run.progress(done, len(reviews)))
    uptake.count(project)
    learning.jobs(project, upcoming.TASK).filter(ended__lt=timezone.now() - upcoming.REST).delete()
    return {}


@job_task
def label_rest(run: Run, again: bool = False) -> dict[str, Any]:
    project = run.project
    engine = learning.suggester(project).engine
    training = learning.training(project, engine)
    if training is None or training.problem or engine in learning.due(project, engine):
        trainings.teach(run, [engine])
        training = learning.training(project, engine)
    name = trainings.load(project, training).model.name
    assert training
    ids = list(rest.unlabelled(project, training, again).order_by("pk").values_list("pk", flat=True))
    labelled = len(ids)
    if engine == llm.NAME:
        # A part that is shared may run twice, and here it would be paid for twice.
        for start in range(0, len(ids), BATCH):
            run.progress(start, len(ids), f"Asking {name}")
            predicting.label(project, trainings.load(project, training, run), ids[start : start + BATCH])
        labelled = len(set(ids).difference(rest.unlabelled(project, training, again).values_list("pk", flat=True)))
    else:
        parts = [(training.pk, again, batch) for batch in batches(ids, BATCH)]
        for done, _ in enumerate(share(_label, parts, MOST_HELPERS if engine == DEFAULT else 0), 1):
            run.check()
            trainings.give_way()
            run.progress(min(done * BATCH, len(ids)), len(ids), f"Labelling {counted(len(ids), 'review')}")
    return {"model": name, "reviews": labelled, "notes": [f"{name} labelled {counted(labelled, 'review')}."]}


def _label(training_id: int, again: bool, ids: list[int]) -> None:
    training = Training.objects.select_related("project").defer("review_ids", "texts").get(pk=training_id)
    missing = rest.unlabelled(training.project, training, again).filter(pk__in=ids)
    predicting.label(
        training.project, trainings.load(training.project, training), list(missing.values_list("pk", flat=True))
    )
