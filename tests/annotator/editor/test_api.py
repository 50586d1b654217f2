"""The editor's page and API."""

import pytest
from django.urls import reverse

from corpus.models import Edit
from tests.examples import NEITHER, OFF_TOPIC, OPINION, review, span

TEXT = "We came by train. The room was clean."
CLEAN = {"id": "s", "type": "opinionexpression", "at": [[31, 36]], "attrs": {"polarity": "positive"}}


def url(route, annotation_set=None):
    return reverse(f"editor:{route}", args=["hotels", *([annotation_set.pk] if annotation_set else [])])


@pytest.fixture
def own(study):
    study.add(review(TEXT, meta={"stars": "5"}), review("Another.", id="r2"))
    study.assign(study.a)
    return study.set_of(study.a)


def test_a_batch_is_stored_once_and_listed_in_the_history(study, own):
    client, batch = study.client(study.a), {"batch": "one", "changes": [{"item": "span", "id": "s", "after": CLEAN}]}
    assert client.post(url("api_edits", own), batch).json()["changes"][0]["after"] == CLEAN
    assert client.post(url("api_edits", own), batch).json() == {"changes": []}
    assert client.get(url("api_set", own)).json()["spans"] == [CLEAN]
    [edit] = client.get(url("api_edits", own)).json()["results"]
    assert (edit["batch"], edit["by"], edit["changes"][0]["before"]) == ("one", "a", None)
    stale = {"item": "span", "id": "s", "before": CLEAN | {"unsure": True}, "after": None}
    assert client.post(url("api_edits", own), {"batch": "two", "changes": [stale]}).status_code == 409


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "Expected `object`"),
        ({"changes": []}, "`batch`"),
        ({"batch": "", "changes": []}, "$.batch"),
        ({"batch": "x" * 65, "changes": []}, "$.batch"),
        ({"batch": "x", "changes": [], "action": "finish both"}, "$.action"),
        ({"batch": "x", "changes": [{"item": "span", "id": "s", "after": {"id": "s"}}]}, "$.changes[0].after"),
        ({"batch": "x", "changes": [{"item": "span", "id": "s", "after": CLEAN | {"at": [[3, 99]]}}]}, "outside"),
    ],
)
def test_a_bad_batch_is_refused_with_its_cause(study, own, body, cause):
    reply = study.client(study.a).post(url("api_edits", own), body)
    assert (reply.status_code, cause in reply.json()["detail"], Edit.objects.count()) == (400, True, 0)


def test_metadata_is_only_for_a_lead_on_others_work_unless_the_project_shows_it(study, own):
    study.assign(study.lead, reviews=study.add(review(TEXT, id="r3", meta={"stars": "1"})))
    assert study.client(study.lead).get(url("api_set", study.set_of(study.lead, "r3"))).json()["meta"] == {}

    def meta(member):
        return study.client(member).get(url("api_set", own)).json()["meta"]

    assert [meta(study.a), meta(study.judge), meta(study.lead)] == [{}, {}, {"stars": "5"}]
    assert b"stars" not in study.client(study.a).get(url("set", own)).content
    study.project.show_meta = True
    study.project.save()
    assert meta(study.a) == {"stars": "5"}


def test_nothing_of_the_other_annotator_shows_before_the_gate_opens(study):
    study.add(review(TEXT))
    study.assign(study.a, study.b)
    client, mine, theirs = study.client(study.a), study.set_of(study.a), study.set_of(study.b)
    before = client.get(url("api_set", mine)).json()
    study.annotate(study.b, labels=[OPINION, OPINION], finish=True)
    assert client.get(url("api_set", mine)).json() == before
    for route in ["set", "api_set", "api_edits", "api_finish"]:
        assert client.get(url(route, theirs)).status_code == 403
    assert client.post(url("api_edits", theirs), {"batch": "x", "changes": []}).status_code == 403
    study.annotate(study.a, labels=[OFF_TOPIC, OPINION], finish=True)
    assert client.get(url("api_set", mine)).json()["open"] == [1]


def test_finishing_reports_problems_or_names_the_next_set_and_can_be_taken_back(study, own):
    client, following = study.client(study.a), study.set_of(study.a, "r2")
    study.annotate(study.a, labels=[NEITHER, OPINION])
    problems = [{"code": "nothing marked", "message": "No opinion is marked", "sentence": 1}]
    assert client.get(url("api_finish", own)).json() == {"problems": problems}
    assert client.post(url("api_finish", own)).json() == {"problems": problems, "next": None}
    study.annotate(study.a, spans=[span(TEXT, "s", "opinionexpression", "clean")])
    assert client.post(url("api_finish", own), {"step": "both"}).json() == {"problems": [], "next": following.pk}
    assert client.get(url("api_set", own)).json()["editable"] is False
    assert client.post(url("api_reopen", own)).status_code == 204
    reply = client.get(url("api_next"), {"after": own.pk}).json()
    assert (reply["set"]["key"], reply["left"]) == ("r2", 2)
    assert client.get(url("api_next"), {"after": own.pk, "with_left": "false"}).json() == {"set": reply["set"]}
    assert client.get(url("api_next"), {"after": "soon"}).status_code == 400


def test_continuing_leads_to_the_next_set_or_else_the_overview(study, own):
    assert study.client(study.a).get(url("continue")).url == url("set", own)
    assert study.client(study.b).get(url("continue")).url == reverse("dashboard:overview", args=["hotels"])


def test_review_text_stays_text_in_the_page(study):
    study.add(review("</script><script>alert(1)</script>", id="<i>", topic="<u>"))
    study.assign(study.a)
    page = study.client(study.a).get(url("set", study.set_of(study.a, "<i>"))).content.decode()
    assert "alert(1)" in page
    assert not any(markup in page for markup in ["<script>alert", "<i>", "<u>"])


def test_a_save_says_when_the_editor_has_missed_an_edit_and_can_be_held_back_then(study, own):
    client = study.client(study.a)

    def save(name, **options):
        change = {"item": "span", "id": name, "after": CLEAN | {"id": name}}
        reply = client.post(url("api_edits", own), {"batch": name, "changes": [change], **options}).json()
        return len(reply["changes"]), reply.get("behind", False)

    assert save("one", seen=client.get(url("api_set", own)).json()["last_edit"]) == (1, False)
    assert save("two", seen="one") == (1, False)
    assert save("three", seen="one") == (1, True)
    assert save("four", seen="two", if_current=True) == (0, True)
    assert save("five", trial=True) == (1, False)
    opened = client.get(url("api_set", own)).json()
    assert ([each["id"] for each in opened["spans"]], opened["last_edit"]) == (["one", "two", "three"], "three")
