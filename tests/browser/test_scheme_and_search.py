import re

from django.urls import reverse
from playwright.sync_api import expect

from corpus.models import Project
from corpus.scheme.definition import default_scheme
from tests.annotator.test_search import LABELS, SPANS, TEXT
from tests.browser.leading import go
from tests.examples import review, work


def test_a_lead_maps_a_value_and_changes_a_key(study, visit, axe):
    study.add(review(TEXT, work("a", LABELS, SPANS)))
    page = visit(study.lead, "/p/hotels/scheme/keys/")
    page.get_by_role("button", name="Save the keys").click()
    expect(page.get_by_text("The scheme is changed.")).to_be_visible()
    study.project.refresh_from_db()
    assert study.project.scheme == default_scheme()
    assert axe(page) == []

    page.get_by_role("link", name="Strength").click()
    page.get_by_role("button", name="Remove average").click()
    page.get_by_role("button", name="Add a value").click()
    page.keyboard.type("plain")
    page.locator("[data-do=raise]").last.click()
    assert axe(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("is used by 1 annotation")
    page.get_by_label("What becomes of them").select_option(label="Change them to plain")
    page.get_by_role("button", name="Change the scheme").click()

    page.get_by_role("link", name="Keys").click()
    holder = page.get_by_role("region", name="Holder")
    holder.get_by_role("button", name="Add a key").click()
    page.keyboard.type("j")
    page.get_by_role("button", name="Save the keys").click()
    expect(page.get_by_text("The scheme is changed.")).to_be_visible()
    study.project.refresh_from_db()
    assert study.project.scheme.spans[0].attributes[1].values == ("weak", "plain", "strong")
    assert study.review().annotators[0].spans[3].attrs["strength"] == "plain"
    assert [key.type for key in study.project.scheme.shortcuts if key.key == "j"] == ["holder"]


def test_the_key_bar_follows_a_renamed_value(study, visit):
    study.add(review(TEXT))
    study.assign(study.a)
    study.annotate(study.a, labels=LABELS)
    page = visit(study.lead, "/p/hotels/scheme/attribute/?type=opinionexpression&name=strength")
    page.get_by_label("Value average").fill("medium")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The scheme is changed.")).to_be_visible()
    editor = visit(study.a, reverse("editor:set", args=["hotels", study.set_of(study.a).pk]))
    keys = editor.get_by_role("group", name="Opinion", exact=True)
    expect(keys).to_contain_text("positive, medium")
    expect(keys).not_to_contain_text("average")


def test_a_bar_leads_to_its_hits_and_a_hit_to_the_editor(study, visit, axe):
    study.add(review(TEXT, work("a", LABELS, SPANS)))
    page = visit(study.lead, "/p/hotels/statistics/targets/", color_scheme="dark")
    assert axe(page) == []
    page.get_by_role("link", name="1 negative: room").click()
    expect(page.locator(".concordance mark")).to_have_text(["clean"])
    assert axe(page) == []
    page.locator("select[name=level]").select_option("span")  # which clears the target and the polarity
    expect(page.locator(".concordance mark")).to_have_count(len(SPANS))
    page.locator(".concordance mark").last.click()
    expect(page).to_have_url(re.compile(rf"/{study.set_of(study.a).pk}/#span=lift"))


def test_a_lead_starts_from_acos_adds_a_rating_and_pastes_categories(study, visit, axe):
    page = visit(study.lead, "/")
    page.get_by_label("Project name").fill("Laptops")
    page.get_by_label("I work with others").check()
    page.get_by_label("Annotation scheme").select_option("acos")
    page.get_by_role("button", name="Create and import reviews").click()
    page.get_by_role("link", name="Scheme", exact=True).click()
    page.get_by_role("link", name="Add a rating from 1 to 5").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("region", name="Whole review").locator("kbd")).to_have_text(list("12345"))

    page.get_by_role("link", name="Category").click()
    page.get_by_text("Paste a list of values").click()
    page.get_by_label("A pasted list").fill("LAPTOP#PRICE\tWhat it costs\nBATTERY#LIFE\tHow long it lasts")
    page.get_by_label("Delete the values that are not in this list").check()
    assert axe(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Category").locator(".badge")).to_have_text(["LAPTOP#PRICE", "BATTERY#LIFE"])

    before = Project.objects.get(name="Laptops").scheme
    page.get_by_role("link", name="Keys").click()
    page.get_by_role("button", name="Save the keys").click()
    expect(page.get_by_text("The scheme is changed.")).to_be_visible()
    assert set(map(repr, Project.objects.get(name="Laptops").scheme.shortcuts)) == set(map(repr, before.shortcuts))
    page.get_by_role("link", name="Templates").click()
    assert axe(page) == []
    go(page, "Guidelines")
    expect(page.get_by_role("row", name="BATTERY#LIFE")).to_contain_text("How long it lasts")
