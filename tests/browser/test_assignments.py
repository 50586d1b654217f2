"""Taking back a round, and the lead's pages on a phone."""

from playwright.sync_api import expect

from tests.browser import editing
from tests.examples import review

TEXT = "The room was lovely. We came by train."


def test_a_round_is_undone_while_an_annotator_has_it_open(study, visit):
    study.add(review(TEXT))
    study.assign(study.a, study.b)
    editor = editing.open_editor(visit, study, study.a)
    lead = visit(study.lead, "/p/hotels/work/")
    lead.on("dialog", lambda dialog: dialog.accept())
    lead.get_by_role("button", name="Undo").click()
    expect(lead.get_by_role("main")).to_contain_text("Round 1 is undone")
    editor.keyboard.press("2")
    expect(editor.locator("body")).to_contain_text("A lead may have deleted it")
    assert not study.project.sets.exists()


def test_marking_a_study_review_for_training_asks_first(study, visit, axe):
    study.add(review(TEXT))
    study.assign(study.a, study.b)
    lead = visit(study.lead, "/p/hotels/training/")
    lead.get_by_label("Or these reviews").fill("r1")
    lead.get_by_role("button", name="Mark for training").click()
    expect(lead.get_by_role("main")).to_contain_text("annotators see each other's work")
    assert (axe(lead), study.review().training) == ([], False)
    lead.get_by_role("button", name="Go ahead").click()
    expect(lead.get_by_role("main")).to_contain_text("1 review marked for training.")


def test_the_leads_pages_fit_a_phone(study, visit):
    [row] = study.add(review(TEXT, topic="A hotel with a rather long name"))
    study.assign(study.a, study.b)
    lead = visit(study.lead, "/p/hotels/", viewport={"width": 390, "height": 700})
    for end in ("", "work/", "training/", "scheme/", "search/?q=the", f"reviews/{row.pk}/", "reviews/"):
        lead.goto(f"/p/hotels/{end}")
        assert lead.evaluate("document.documentElement.scrollWidth") == 390, end
    for part in (lead.locator(".opening"), lead.locator(".set").last):
        part.scroll_into_view_if_needed()
        expect(part).to_be_in_viewport(ratio=0.99)
    assert lead.locator(".opening").bounding_box()["width"] > 250
