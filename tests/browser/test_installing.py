"""The product works as users get it: installed alone in a clean environment, away from the checkout."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.installed import install
from tests.serving import serving, wait_for


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_sample_and_computes_its_report(source, chromium, tmp_path, pytestconfig):
    if source == "git" and not (pytestconfig.rootpath / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    log = tmp_path / "server.log"
    with serving(log, **install(source, tmp_path)), chromium.new_context() as context:
        page, failures = context.new_page(), []
        page.on("response", lambda response: response.status >= 400 and failures.append(response.url))
        page.on("pageerror", lambda error: failures.append(error))

        page.goto(wait_for(lambda: re.search(r"http://\S+/link/\S+", log.read_text()))[0])
        page.get_by_label("Username").fill("lead")
        for field in page.locator("input[type=password]").all():
            field.fill("a long pass phrase")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Open the sample project").click()
        expect(page.locator(".bar")).to_have_css("display", "flex")

        page.get_by_role("link", name="Continue").first.click()
        expect(page.get_by_text("loyalty", exact=True)).to_be_visible()
        page.go_back()

        page.get_by_role("navigation").get_by_role("link", name="Agreement").click()
        page.get_by_role("button", name="Make a report").click()
        expect(page.get_by_role("heading", name="Agreement report")).to_be_visible(timeout=60_000)
        page.locator("summary", has_text="Download").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="JSON", exact=True).click()
        (pair,) = json.loads(download.value.path().read_bytes())["pairs"]
        assert (pair["annotators"], pair["reviews"]) == (["a", "b"], 15)
        assert 0 < pair["sentence"]["opinionated"]["kappa"] < 1
        assert failures == []
