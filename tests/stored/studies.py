"""Projects that hold, between them, every kind of thing that an installation stores."""

from copy import copy

from msgspec.structs import replace

from agreement.reports.settings import Settings
from annotator.accounts import join_links
from annotator.assignment import open_rounds, rounds
from annotator.projects.creation import create_project
from annotator.projects.sample import create_sample
from annotator.reports.access import start_report
from annotator.schemes.changes import Proposal, change_scheme
from annotator.suggestions import rest
from annotator.workflow import aside, changes, gateway, saves, steps, veils
from annotator.workflow.gold import set_policy
from corpus.edits import Label, LabelChange
from corpus.scheme.definition import REVIEW
from corpus.scheme.renames import Rename, Renaming
from corpus.values import Review
from tests.agreement.merging.aspects import ASPECTS, SERVICE, TEXT, quad, rated
from tests.agreement.simulated_crowd import crowd
from tests.examples import NEITHER, OFF_TOPIC, review, work
from tests.study import Study


def fill():
    """`sample`, `hotels` and `aspects`. The last one's job is left waiting, so nothing may run jobs after this."""
    study = Study()
    _sample(study)
    _crowd(study)
    _aspects(copy(study))


def _sample(study):
    project = create_sample(study.lead.user)
    project.slug = "sample"
    project.save()
    lead = project.members.get(name="lead")
    own = project.sets.filter(by="lead").earliest("pk")
    saves.save(lead, own.pk, "first", [LabelChange(own.review.sentences.earliest("pk").pk, Label(OFF_TOPIC))])
    start_report(lead, Settings())
    rest.start(project, "lead")
    study.run_jobs()
    assert project.predictions.exists()


def _crowd(study):
    """An open round with hidden checks, weighted gold, and work that is set aside."""
    project = study.project
    study.add(*crowd(1, 12, spans=True, names=["p01", "p02", "p03", "p04"])[0].reviews)
    text = "The lift is on the left. It has four buttons."
    study.add(*(review(text, work("gold", [NEITHER] * 2, kind="gold"), id=f"check {n}") for n in range(3)))
    study.add(*(review(text, id=f"open {n}") for n in range(4)))
    set_policy(project, False, weighted=True)
    changes.catch_up(project)
    join_links.create(study.lead, cap=5, code="C0DE")
    open_rounds.open_round(study.lead, rounds.Round((), "Crowd", per_review=2), open_rounds.Terms(quota=3, checks=1))
    while set_id := steps.go_on(study.a):
        sentences = project.sets.get(pk=set_id).review.sentences.order_by("start")
        labels = [LabelChange(sentence.pk, Label(NEITHER)) for sentence in sentences]
        if gateway.locate(study.a, set_id).veiled:
            labels = veils.outgoing(set_id, labels)
        saves.save(study.a, set_id, "labels", labels)
        assert steps.finish(study.a, set_id) == []
    aside.start(study.lead, "p04", True)
    study.run_jobs()
    assert project.estimate.data and project.names_aside() and project.sets.filter(kind="check").exists()


def _aspects(study):
    """Review labels, many values, implicit spans, languages, a rename under way, and a review not yet opened."""
    project = study.project = create_project("Aspects", study.lead.user)
    soup, wait = quad("soup", "soup", "cold", tone=("anger", "irony")), quad("wait", 1, 1, SERVICE)
    a = rated("a", soup, wait, sentences=({"about": ("food", "price")}, {}), topics=("food", "staff"))
    b = rated("b", soup, rating="2", topics=("food",))
    model = rated("tagger", [replace(span, score=0.75) for span in soup])
    study.add(
        review(TEXT, a, b, replace(model, kind="suggestion")),
        review("Die Suppe war kalt. Wir warteten lange.", id="german", language="de"),
        Review(id="unopened", topic="Harbour Hotel", text="Nobody has read this. It has no tokens yet."),
        scheme=ASPECTS,
    )
    project.refresh_from_db()
    changes.catch_up(project)
    renames = [Rename(REVIEW, "rating", to="stars")]
    change_scheme(project, Proposal(renames, Renaming(project.scheme, renames).scheme()))
    assert project.scheme_edits.exists()
    assert not project.reviews.values_list("body__tokens", flat=True).get(key="unopened")
