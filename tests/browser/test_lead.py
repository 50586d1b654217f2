"""A new lead goes from an empty installation to a release, in the browser alone."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from annotator.accounts.invitations import first_link
from annotator.projects.sample import create_sample
from tests.browser import adjudicating, editing
from tests.browser.leading import go

PASSWORD = "quiet harbour"
REVIEWS = """id,topic,stars,text
r1,Harbour Hotel,5,The room was lovely. We came by train.
r2,Harbour Hotel,1,The room was noisy. We left on Monday. At noon.
r3,Canal Hotel,3,Buy cheap watches here.
r4,Canal Hotel,4,We stayed two nights.
"""


def click(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name, exact=True).first.click()


def says(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def row(page, name):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=re.compile(rf"^{name}\b")))


def download(page, name):
    with page.expect_download() as started:
        click(page, name, "link")
    return started.value.path()


def choose_password(page, button, label="Password"):
    page.get_by_label(label, exact=True).fill(PASSWORD)
    page.get_by_label("Once more").fill(PASSWORD)
    click(page, button)


def start(visit, way):
    """Makes the first account and a project, and imports the reviews."""
    page = visit(None, first_link())
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Username").fill("lead")
    choose_password(page, "Create account")
    page.get_by_label("Project name").fill("Hotels")
    page.get_by_label(way).check()
    click(page, "Create and import reviews")
    page.wait_for_url("**/import/")
    page.set_input_files("input[name=files]", {"name": "r.csv", "mimeType": "text/csv", "buffer": REVIEWS.encode()})
    click(page, "Import 4 reviews")
    return page


def invite(page, visit, name):
    page.get_by_label("Name", exact=True).fill(name)
    click(page, "Make invitation link")
    says(page, f"Invitation for {name}")
    theirs = visit(None, page.locator("#secret").input_value())
    choose_password(theirs, "Create account and join")
    says(theirs, "You have no reviews yet")
    return theirs


def resume(page):
    page.goto("/p/hotels/")
    click(page, "Continue", "link")
    editing.ready(page)


def label(page, *reviews):
    resume(page)
    for keys in reviews:
        editing.ready(page)
        editing.label(page, keys)
        editing.finish(page)


def test_a_new_lead_runs_a_study_from_nothing_to_a_release(visit):
    lead = start(visit, "I work with others")

    # People
    click(lead, "Invite annotators", "link")
    a, b = invite(lead, visit, "a"), invite(lead, visit, "b")
    lead.reload()
    row(lead, "b").get_by_role("button", name="Password reset link").click()
    says(lead, "Password reset for b")
    b.goto(lead.locator("#secret").input_value())
    choose_password(b, "Set password", "New password")
    says(b, "Your new password is set")

    # Scheme and guidelines
    go(lead, "Scheme")
    click(lead, "Strength", "link")
    click(lead, "Add a value")
    lead.get_by_label("New value").fill("extreme")
    click(lead, "Save")
    expect(lead.locator(".badge", has_text="extreme")).to_be_visible()
    go(lead, "Guidelines")
    click(lead, "Edit", "link")
    lead.get_by_label("Guidelines in Markdown").fill("## Ours\n\nTravel is *off topic*.")
    click(lead, "Save")
    expect(lead.locator("em", has_text="off topic")).to_be_visible()

    # Work: leave out the spam, and have two of the other three annotated doubly.
    go(lead, "Reviews")
    lead.get_by_label("Tick r3").check()
    click(lead, "Exclude")
    says(lead, "1 review excluded")
    go(lead, "Overview")
    click(lead, "Hand out reviews", "link")
    lead.get_by_label("Name of the round").fill("Pilot")
    lead.get_by_label("How many reviews").fill("2")
    click(lead, "Hand out")
    says(lead, "Pilot: 2 reviews handed out (a 2, b 2).")

    # Sentences
    go(lead, "Reviews")
    click(lead, "r2", "link")
    click(lead, "Split or merge sentences", "link")
    lead.get_by_role("button", name="Merge with next").last.click()
    expect(lead.get_by_role("button", name="Merge with next")).to_have_count(1)

    # One waits for the other, and both the annotator and the lead are told.
    label(a, "21", "21")
    says(a, "once 1 other annotator has labelled their sentences too (2 to go)")
    go(lead, "Overview")
    says(lead, "Pilot: a waits for b (2 to go)")
    label(b, "21", "21")
    for page, strong in ((a, "w"), (b, "e")):
        resume(page)
        for word, key in (("lovely", strong), ("noisy", "s")):
            editing.ready(page)
            editing.mark(page, "room", "t")
            editing.mark(page, word, key)
            editing.finish(page)
        says(page, "You have finished all your reviews")

    # Reopen, reassign after a drop-out, and remove.
    go(lead, "Reviews")
    click(lead, "r2", "link")
    row(lead, "a").get_by_role("button", name="Reopen", exact=True).click()
    says(lead, "The review is back with a")
    resume(a)
    editing.finish(a)
    go(lead, "Assignments")
    lead.locator(".hand-out").get_by_label("a", exact=True).uncheck()
    lead.get_by_label("Annotators for each").fill("1")
    click(lead, "Hand out")
    says(lead, "Round 1: 1 review handed out (b 1).")
    go(lead, "People")
    row(lead, "b").get_by_role("button", name="Remove").click()
    says(lead, "Their work is kept")
    assert b.goto("/p/hotels/").status == 404
    go(lead, "Overview")
    says(lead, "b has been removed, and has 1 unfinished review")
    click(lead, "Reassign", "link")
    click(lead, "Reassign…")
    lead.locator(":popover-open").get_by_label("a", exact=True).check()
    click(lead, "Reassign")
    says(lead, "b is taken off 1 review")
    label(a, "6")

    # Adjudication
    go(lead, "Overview")
    says(lead, "2 reviews are ready for adjudication")
    adjudicating.open_next(lead)
    for disputes in (1, 0):
        assert len(adjudicating.take_all(lead, "a")) == disputes
        adjudicating.finish(lead)

    # Search opens the editor at the hit, and downloads.
    go(lead, "Search")
    lead.get_by_label("Words").fill("room")
    click(lead, "Search")
    says(lead, "2 hits")
    assert "noisy" in download(lead, "CSV").read_text("utf-8-sig")
    lead.locator(".concordance a").first.click()
    editing.ready(lead)
    lead.goto("/p/hotels/search/")
    click(lead, "Consistency", "link")
    expect(lead.get_by_role("link", name="Consistency")).to_have_attribute("aria-current", "page")

    # Statistics open their sentences.
    go(lead, "Statistics")
    expect(row(lead, "Harbour Hotel").get_by_role("cell").first).to_have_text("2")
    click(lead, "What the reviews say", "link")
    lead.get_by_role("main").get_by_role("link", name="room").first.click()
    expect(lead.locator(".concordance")).to_contain_text(re.compile("lovely|noisy"))

    # Release
    go(lead, "Overview")
    click(lead, "Release", "link")
    lead.get_by_label("Name", exact=True).fill("1.0")
    click(lead, "Make the release")
    archive = zipfile.ZipFile(download(lead, "Download"))
    files = {name.rpartition("/")[2]: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    assert "extreme" in files["scheme.toml"]
    assert "Travel is *off topic*." in files["guidelines.md"]
    released = [json.loads(line) for line in files["gold.jsonl"].splitlines()]
    assert [(each["id"], len(each["sentences"])) for each in released] == [("r1", 2), ("r2", 2), ("r4", 1)]
    assert {"polarity": "positive", "strength": "average"} in [
        span["attrs"] for span in released[0]["annotations"][0]["spans"]
    ]

    # API
    lead.get_by_role("banner").get_by_role("link", name="lead").click()
    lead.get_by_label("What is the token for?").fill("script")
    click(lead, "Make token")
    headers = {"Authorization": f"Bearer {lead.locator('#secret').input_value()}"}
    states = b.request.get("/api/projects/hotels/progress/", headers=headers).json()["states"]
    assert {state: count for state, count in states.items() if count} == {"gold": 2, "single": 1, "excluded": 1}


def test_someone_working_alone_gets_from_the_import_to_the_editor_in_one_click(visit):
    page = start(visit, "I work alone")
    click(page, "Start annotating")
    editing.ready(page)
    expect(page.locator(".sentence").first).to_contain_text("lovely")


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_the_leads_pages_are_accessible(study, visit, axe, colours):
    project = create_sample(study.lead.user)
    page = visit(study.lead, "/", color_scheme=colours)
    assert axe(page) == []
    for end in ("", "work/", "people/", "reviews/", f"reviews/{project.reviews.first().pk}/"):
        page.goto(f"/p/{project.slug}/{end}")
        assert axe(page) == [], end
