"""A lead finds the careless in a class, sets one aside, and has gold weighted."""

from playwright.sync_api import expect

from tests.agreement.simulated_crowd import crowd


def test_a_lead_finds_a_careless_annotator_and_sets_their_work_aside(study, visit):
    study.add(*crowd(0, 200, spans=True)[0].reviews)
    page = visit(study.lead, "/p/hotels/people/")
    page.get_by_role("link", name="Their work").click()
    expect(page.get_by_text("3 of 30 stand out")).to_be_visible()
    page.get_by_role("link", name="Name").click()
    expect(page.locator("tbody th").first).to_have_text("p00")
    page.get_by_role("link", name="p04").click()
    page.get_by_role("button", name="Set aside").click()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    page.get_by_role("link", name="Compare with the others").click()
    expect(page.get_by_role("row", name="p04")).to_contain_text("Set aside")
    page.goto("/p/hotels/adjudication/")
    expect(page.locator(".job")).to_have_count(0)
    page.get_by_text("With three or more annotators").click()
    page.get_by_label("at least 90% sure").check()
    expect(page.get_by_role("columnheader", name="Confidence")).to_be_visible()
    expect(page.locator(".job")).to_have_count(0)
