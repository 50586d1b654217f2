from msgspec.structs import replace
from playwright.sync_api import expect

from annotator.assignment import assignments
from annotator.workflow import steps
from corpus.values import Remark
from tests.agreement.merging.cast import content
from tests.annotator.adjudication import desk
from tests.annotator.schemes.leading import RENAMES, patch
from tests.browser import adjudicating, editing
from tests.browser.adjudicating import dispute, headline, press, take
from tests.examples import GOOD_FACT, NEITHER, OPINION, review, span, work

TEXT = "The hotel has a pool. It is very clean, with great food and service. The bar is cosy and cheap."


def mark(key, kind, words, links=None, **attrs):
    return span(TEXT, key, kind, words, links, **attrs)


def opinion(words, *targets, **attrs):
    return mark(words, "opinionexpression", words, {"target": targets} if targets else None, **attrs)


def it(antecedent):
    return mark("it", "target", "It", {"referent": [antecedent]}, isReference="true")


HOTEL, POOL = mark("hotel", "target", "hotel"), mark("pool", "polar_target", "pool")
FOOD, SERVICE, BAR = (mark(words, "target", words) for words in ("food", "service", "bar"))
A = [POOL, HOTEL, it("hotel"), opinion("clean", "it"), opinion("great", "food"), FOOD]
A += [opinion("cosy", "bar", strength="weak"), BAR, opinion("cheap", "bar")]
B = [mark("pool", "target", "pool"), it("pool"), opinion("very clean", "it"), opinion("great", "service"), SERVICE]
B += [opinion("cosy", "bar"), BAR]


def every_kind():
    a = work("a", [GOOD_FACT, OPINION, OPINION], A, remarks={0: Remark(note="A pool is a plus.", unsure=True)})
    return review(TEXT, a, work("b", [NEITHER, OPINION, OPINION], B))


def test_every_kind_of_dispute_is_settled_at_one_key(study, visit, axe):
    study.add(every_kind())
    page = visit(study.judge, "/p/hotels/adjudication/")
    assert axe(page) == []
    adjudicating.open_next(page)
    expect(page.locator(".bench")).to_contain_text("Unsure. A pool is a plus.")
    assert page.locator(".bench b").all_text_contents() == ["A", "B"]
    page.evaluate("window.presses = 0; addEventListener('keydown', () => window.presses++)")
    choices = {
        "sentence label": "a",
        "type": "a",
        "boundary": "a",
        "link": "both",
        "referent": "a",
        "attribute": "b",
        "only one annotator": "neither",
    }
    for kind, choice in choices.items():
        assert dispute(page) == kind
        take(page, choice)
    assert (dispute(page), page.evaluate("window.presses")) == (None, 7)
    adjudicating.finish(page)
    expect(page.get_by_text("1 of 1")).to_be_visible()
    gold = study.review().gold
    expected = [*A[:4], opinion("great", "food", "service"), FOOD, SERVICE, opinion("cosy", "bar"), BAR]
    assert (gold.sentences, content(gold.spans)) == ((GOOD_FACT, OPINION, OPINION), content(expected))
    assert gold.finished == ("sentence", "expression")


def test_a_version_shown_without_its_opinion_is_not_tagged_incomplete(study, visit):
    versions = {"a": BAR, "b": mark("bar", "target", "The bar")}
    labels = [NEITHER, NEITHER, OPINION]
    study.add(review(TEXT, *(work(by, labels, [bar, opinion("cosy", "bar")]) for by, bar in versions.items())))
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    expect(page.locator(".version .span text")).to_have_text(["tgt", "tgt"])


def test_the_page_has_no_serious_accessibility_finding(study, visit, axe):
    study.add(every_kind())
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    take(page, "a")
    assert axe(page) == []


def test_decisions_and_hand_edits_share_one_undo_that_survives_a_reload(study, visit):
    (row,) = study.add(desk.disputed())
    page = visit(study.judge, f"/p/hotels/adjudication/{row.pk}/")
    assert dispute(page) == "sentence label"
    start = study.review().gold
    press(page, "4")  # the editor's own key for a negative fact
    assert (dispute(page), study.review().gold.remarks[2].origin.source) == ("boundary", "edited")
    key = adjudicating.key_for(page, "b")
    page.keyboard.press("b")
    expect(page.get_by_label("Reason for the decision")).to_be_focused()
    page.keyboard.type("Very belongs to it.")
    page.keyboard.press("Enter")
    press(page, key)
    taken = next(each for each in study.review().gold.spans if each.words(desk.TEXT) == "very clean")
    assert (taken.origin.reason, taken.origin.annotators) == ("Very belongs to it.", ("b",))
    take(page, "a")
    press(page, "Control+z")
    assert (dispute(page), "lift" in desk.words(study.review().gold)) == ("only one annotator", False)
    page.reload()
    expect(headline(page)).to_have_text("1 of 3 disputes open")
    press(page, "Control+z")
    press(page, "Control+z")
    assert (dispute(page), study.review().gold) == ("sentence label", start)
    # Keys pressed faster than the server answers still go to one dispute each.
    for _ in range(3):
        page.keyboard.press(key)
    expect(headline(page)).to_have_text("Ready to finish")
    assert desk.words(study.review().gold) == ["room", "rude", "very clean"]


def test_a_sentence_left_shut_is_marked_by_the_adjudicator_or_sent_back(study, visit):
    gated = {"gate": "agreed", "opened": (0, 1)}
    a, b = (
        work(name, labels, [*desk.CLEAN, desk.RUDE]) for name, labels in (("a", desk.A_LABELS), ("b", desk.B_LABELS))
    )
    first = review(desk.TEXT, a, b, **gated)
    study.add(first, replace(first, id="r2"))
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    take(page, "a")
    expect(page.locator("#panel")).to_contain_text("Evaluative, but never marked (1)")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#message")).to_contain_text("nobody was asked to mark it")
    page.locator(".own [data-token]", has_text="lift").hover()
    page.keyboard.press("g")
    adjudicating.finish(page)
    take(page, "a")
    adjudicating.send_back(page)
    assert "lift" in desk.words(study.review().gold)
    assert (study.review("r2").second_pass, study.set_of(study.b, "r2").step) == ((2,), "second_pass")


def test_a_second_adjudicator_is_told_and_can_take_over(study, visit):
    (row,) = study.add(desk.disputed())
    first = visit(study.judge, f"/p/hotels/adjudication/{row.pk}/")
    take(first, "a")
    second = visit(study.lead, f"/p/hotels/adjudication/{row.pk}/")
    expect(second.locator("#panel")).to_contain_text("judge is adjudicating")
    second.get_by_role("button", name="Take over").click()
    expect(second.locator("#panel")).not_to_contain_text("judge is adjudicating")
    first.keyboard.press("7")
    expect(first.locator("#panel")).to_contain_text("lead is adjudicating")
    expect(headline(first)).to_have_text("2 of 3 disputes open")


def test_a_rule_is_previewed_applied_and_undone(study, visit, axe):
    study.add(desk.disputed())
    page = visit(study.judge, "/p/hotels/adjudication/rules/")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("would settle 1 dispute in 1 review")).to_be_visible()
    assert axe(page) == []
    page.get_by_role("button", name="Apply to the project").click()
    expect(page.get_by_text("Disputes settled: 1")).to_be_visible()
    assert "clean" in desk.words(study.review().gold)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    assert "clean" not in desk.words(study.review().gold)


def test_one_key_takes_a_whole_span_whose_boundary_values_and_links_all_differ(study, visit):
    text = "It is not bad."
    negation = span(text, "n", "modifier", "not", modifier="negation")
    a = [span(text, "o", "opinionexpression", "bad", {"modifier": ["n"]}, polarity="negative"), negation]
    b = [span(text, "o", "opinionexpression", "not bad", strength="weak")]
    study.add(review(text, work("a", [OPINION], a), work("b", [OPINION], b)))
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    expect(page.locator(".bench")).to_contain_text("for all 4 disputes on this span")
    press(page, "Shift+Digit" + adjudicating.key_for(page, "a"))
    assert (dispute(page), content(study.review().gold.spans)) == (None, content(a))
    page.keyboard.press("Control+z")
    expect(headline(page)).to_have_text("4 of 4 disputes open")


def test_an_undo_and_an_edit_that_waited_offline_come_through_a_rename(study, visit):
    (row,) = study.add(desk.disputed())
    page = visit(study.judge, f"/p/hotels/adjudication/{row.pk}/")
    take(page, "a")
    take(page, "a")
    page.context.route("**/api/**", lambda route: route.abort())
    page.keyboard.press("Control+z")
    editing.mark(page, "broke", "w")
    patch(study, renames=RENAMES)
    page.context.unroute("**/api/**")
    expect(headline(page)).to_have_text("2 of 3 disputes open")
    assert desk.words(study.review().gold) == ["broke", "room", "rude"]


def test_taking_no_label_is_not_called_by_the_name_of_a_label(study, visit):
    study.add(desk.disputed())
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    expect(page.locator(".bench .offer-head", has_text="Neither")).to_have_count(1)
    page.locator(".bench").get_by_role("button", name="Leave unlabelled").click()
    expect(page.locator(".disputes .verdict")).to_have_text("✓ No label")


def test_a_refusal_goes_with_the_next_success(study, visit):
    study.add(desk.disputed())
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    expect(headline(page)).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#message")).to_contain_text("Disputes still open: 3")
    take(page, "a")
    assert page.locator("#message").text_content() == ""  # at once, since in time it fades by itself


def test_a_withdrawn_version_and_a_reopened_dispute_are_marked(study, visit):
    study.add(desk.disputed())
    desk.Desk(study, study.judge).take_all("a")
    steps.reopen(study.lead, study.set_of(study.a).pk)
    study.annotate(study.a, spans=[*desk.VERY_CLEAN, desk.RUDE, desk.LIFT], finish=True)
    assignments.withdraw(study.lead, study.set_of(study.a))
    page = visit(study.judge, "/p/hotels/adjudication/next/")
    expect(page.locator(".bench")).to_contain_text("Reopened")
    expect(page.locator(".bench")).to_contain_text("(taken off)")
    expect(page.locator(".disputes .badge")).to_have_count(1)
    take(page, "b")
    assert desk.words(study.review().gold) == ["lift", "room", "rude", "very clean"]
