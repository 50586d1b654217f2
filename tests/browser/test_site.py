import pytest
from playwright.sync_api import expect

from tests.browser.leading import go


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_the_sign_in_page_is_styled_and_accessible(visit, axe, colours):
    page = visit(None, "/sign-in/", color_scheme=colours)
    assert page.evaluate("getComputedStyle(document.querySelector('.bar')).display") == "flex"
    assert page.evaluate("typeof htmx") == "object"
    assert axe(page) == []


@pytest.mark.parametrize(
    ("role", "name", "answer"), [("button", "Save", "The scheme is changed."), ("link", "Search", "Concordance")]
)
def test_a_page_with_no_answer_yet_shows_that_it_is_waiting(visit, study, role, name, answer):
    page = visit(study.lead, "/p/hotels/scheme/source/")
    waiting = page.get_by_role("progressbar", name="Waiting for the server")
    expect(waiting).to_be_hidden()
    # With this answer the browser stays on the page, as it does while it waits.
    page.route("**/p/hotels/**", lambda route: route.fulfill(status=204), times=1)
    page.get_by_role(role, name=name).click()
    expect(waiting).to_be_visible()
    page.get_by_role(role, name=name).click()
    expect(page.get_by_text(answer)).to_be_visible()
    expect(waiting).to_be_hidden()


def test_a_form_that_only_moves_within_the_page_leaves_no_bar(visit, study):
    page = visit(study.lead, "/p/hotels/search/")
    search = page.get_by_role("button", name="Search")
    search.click()
    page.wait_for_url("**/search/?*")
    page.goto(f"{page.url}#content")
    search.click()
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def test_a_leads_menu_folds_what_is_seldom_needed_and_an_annotators_is_short(visit, study):
    page = visit(study.lead, "/p/hotels/")
    entries = page.get_by_role("navigation", name="Project").get_by_role("link")
    expect(entries).to_have_count(12)
    go(page, "Settings")
    expect(page.locator(".menu [aria-current]")).to_have_text("Settings")
    expect(entries).to_have_count(18)
    menu = visit(study.a, "/p/hotels/").get_by_role("navigation", name="Project")
    expect(menu.locator("> *")).to_have_text(["Overview", "Your reviews", "Guidelines", "Search", "Training"])
