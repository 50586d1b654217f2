"""Drives the pages of a project as its lead would."""

import json


def choose_password(page):
    page.get_by_label("Password", exact=True).fill("a long pass phrase")
    page.get_by_label("Once more").fill("a long pass phrase")
    page.get_by_role("button", name="Create account").click()


def go(page, entry):
    menu = page.get_by_role("navigation", name="Project")
    link = menu.get_by_role("link", name=entry, exact=True, include_hidden=True)
    link.wait_for(state="attached")
    if not link.is_visible():
        menu.get_by_text("More").click()
    link.click()


def invite(visit, lead, name, role="Annotator"):
    go(lead, "People")
    lead.get_by_label("Name", exact=True).fill(name)
    lead.locator("form.card select").select_option(label=role)
    lead.get_by_role("button", name="Make invitation link").click()
    page = visit(None, lead.locator("#secret").input_value())
    choose_password(page)
    return page


def download_report(page):
    go(page, "Agreement")
    page.get_by_role("button", name="Make a report").click()
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON", exact=True).click()
    return json.loads(download.value.path().read_bytes())
