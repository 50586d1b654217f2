"""Two people who act at the same moment, each on a connection of their own."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from django.db import connection
from django.db.models import Count

from annotator.accounts.models import Role
from annotator.assignment import assignments, deals, undoing
from annotator.workflow import sightings
from corpus.store import writes
from tests.annotator.assignment.test_rounds import API, hand_out, loads
from tests.annotator.assignment.test_undoing import undo
from tests.examples import OPINION

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*calls):
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait(30)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.fixture
def colead(study, monkeypatch):
    """A second lead. Each one pauses between deciding and writing, so that only a lock can keep them apart."""
    assign = assignments.assign

    def slow_assign(*arguments, **options):
        time.sleep(0.1)
        return assign(*arguments, **options)

    monkeypatch.setattr(assignments, "assign", slow_assign)
    study.add_member("c")
    study.add_member("d")
    return study.client(study.add_member("colead", Role.LEAD))


def team_sizes(study):
    held = study.project.sets.filter(kind="annotator", withdrawn=False)
    return sorted(size for _, size in held.values_list("review").annotate(Count("pk")))


@pytest.mark.parametrize("training", [False, True])
def test_two_leads_get_different_reviews(study, lead, colead, training):
    replies = at_once(lambda: hand_out(lead, size=4), lambda: hand_out(colead, "c d", size=4, training=training))
    assert [reply.status_code for reply in replies] == [201, 201]
    assert team_sizes(study) == [2] * 8
    assert loads(study, review__training=True) == ({"c": 4, "d": 4} if training else {})
    assert [each["reviews"] for each in lead.get(f"{API}rounds/").json()["results"]] == [4, 4]


def test_of_two_large_hand_outs_one_is_refused(study, lead, colead, monkeypatch):
    monkeypatch.setattr(deals, "BATCH", 5)
    replies = at_once(lambda: hand_out(lead), lambda: hand_out(colead, "c d"))
    assert sorted(reply.status_code for reply in replies) == [201, 409]
    study.run_jobs()
    assert team_sizes(study) == [2] * 12


@pytest.mark.parametrize("whole", [False, True])
def test_a_drop_out_is_replaced_once(study, lead, colead, whole):
    hand_out(lead, size=1)
    url = f"{API}assignments/hand-over/" if whole else f"{API}assignments/{study.set_of(study.b).pk}/move/"
    replies = at_once(
        lambda: lead.post(url, {"name": "b", "people": ["c"], "to": "c"}),
        lambda: colead.post(url, {"name": "b", "people": ["d"], "to": "d"}),
    )
    assert sorted(reply.status_code < 400 for reply in replies) == [False, True]
    assert team_sizes(study) == [2]


def test_marking_for_training_and_handing_out_take_different_reviews(study, lead, colead):
    form = {"count": 4, "trainees": list(study.project.members.filter(name__in="cd").values_list("pk", flat=True))}
    at_once(lambda: hand_out(lead, size=4), lambda: colead.post("/p/hotels/training/mark/", form, format="multipart"))
    assert team_sizes(study) == [2] * 8
    assert loads(study, review__training=True) == {"c": 4, "d": 4}


@pytest.mark.parametrize("first", ["save", "undo"])
def test_a_first_save_and_undoing_its_round_never_both_succeed(study, lead, first, monkeypatch):
    hand_out(lead)
    row, annotator, inside = study.set_of(study.a, "r7"), study.client(study.a), Event()
    change = {"item": "sentence", "id": row.review.sentences.first().pk, "after": {"attrs": OPINION}}
    module, name = (writes, "write") if first == "save" else (undoing, "_take_back")
    go_on = getattr(module, name)

    def pause(*arguments):
        """The other one starts while this one has made its checks and has yet to write."""
        inside.set()
        time.sleep(0.2)
        return go_on(*arguments)

    monkeypatch.setattr(module, name, pause)
    calls = {
        "save": lambda: annotator.post(f"{API}sets/{row.pk}/edits/", {"batch": "one", "changes": [change]}),
        "undo": lambda: undo(lead),
    }
    early, late = calls.pop(first), calls.popitem()[1]
    replies = at_once(early, lambda: inside.wait(30) and late())
    assert [reply.status_code for reply in replies] == [200, 409]
    assert loads(study) == ({"a": 12, "b": 12} if first == "save" else {})


@pytest.mark.parametrize("first", ["assign", "look"])
def test_nobody_gets_a_review_while_they_take_their_first_look_at_it(study, lead, first, monkeypatch):
    study.assign(study.a)
    study.annotate(study.a, labels=[OPINION, OPINION])
    row, judge, inside = study.set_of(study.a), study.client(study.judge), Event()
    module, name = (writes, "put") if first == "assign" else (sightings, "closed_ids")
    go_on = getattr(module, name)

    def pause(*arguments):
        """The other one starts while this one has made its check and has yet to commit."""
        result = go_on(*arguments)
        inside.set()
        time.sleep(0.2)
        return result

    monkeypatch.setattr(module, name, pause)
    calls = {
        "assign": lambda: lead.post(f"{API}reviews/{row.review_id}/assign/", {"to": "judge"}),
        "look": lambda: judge.get(f"{API}sets/{row.pk}/"),
    }
    early, late = calls.pop(first), calls.popitem()[1]
    replies = at_once(early, lambda: inside.wait(30) and late())
    assert [reply.status_code < 400 for reply in replies] == [True, False]
    assert study.project.sets.filter(by="judge").exists() == (first == "assign")
    assert study.judge.seen.exists() == (first == "look")
