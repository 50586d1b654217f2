"""The page before its script has come, and the modules that a plug-in imports afterwards."""

import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from tests.browser import editing
from tests.examples import NEITHER, OFF_TOPIC, OPINION, review


@pytest.fixture
def pressing_early(visit, study):
    """Presses keys on a review whose text shows, and only then lets the editor load."""
    study.add(review("We left. The bed was soft."))
    study.assign(study.a)

    def press(*keys):
        page, held = visit(study.a, "about:blank"), []
        page.route("**/editor/main.js", lambda route: held.append(route))
        page.goto(editing.address(study, study.set_of(study.a)), wait_until="commit")
        expect(page.locator(".early").first).to_have_css("font-size", "18px")
        for key in keys:
            page.keyboard.press(key)
        editing.until(lambda: held, page)
        held[0].continue_()
        return page

    return press


def test_keys_pressed_before_the_editor_has_loaded_are_used_in_order(pressing_early, study):
    page = pressing_early("1", "2")
    expect(page.locator("#heading")).to_contain_text("2 of 2 labelled")
    editing.saved(page)
    assert study.review().annotators[0].sentences == (OFF_TOPIC, OPINION)


def test_they_are_not_used_on_a_sentence_that_nothing_pointed_to(pressing_early, study):
    study.annotate(study.a, labels=[NEITHER, {}])
    page = pressing_early("1")
    expect(page.locator("#message")).to_have_text("The keys that you pressed meanwhile were not used.")
    expect(page.locator("#heading")).to_contain_text("1 of 2 labelled")
    assert study.review().annotators[0].sentences == (NEITHER, {})


def test_a_plug_in_shares_the_modules_of_the_editor(pressing_early):
    plug_in = """async (root) => {
        const names = ["main.js", "editor.js", "view/cards.js"];
        const [{ editor }, { Editor }, { drawCards }] = await Promise.all(names.map((name) => import(root + name)));
        const cards = document.getElementById("cards");
        const before = cards.childElementCount;
        drawCards(editor);
        return { sameClass: editor instanceof Editor, addedCards: cards.childElementCount - before };
    }"""
    page = pressing_early()
    expect(page.locator("#heading")).to_contain_text("0 of 2 labelled")
    assert page.evaluate(plug_in, static("editor/")) == {"sameClass": True, "addedCards": 0}
