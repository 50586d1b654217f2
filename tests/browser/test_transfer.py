import json
import zipfile

import pytest
from playwright.sync_api import expect

from annotator.workflow import changes
from corpus.formats import owners, reader
from tests.browser import editing
from tests.examples import OPINION, review, span, work


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_a_table_is_previewed_corrected_and_imported(study, visit, axe, tmp_path, colours):
    (tmp_path / "guests.csv").write_text("id;place;text\n007;Harbour;Great <b>bed</b>.\n008;Summit;\n")
    page = visit(study.lead, "/p/hotels/import/", color_scheme=colours)
    assert axe(page) == []
    page.set_input_files("input[name=files]", tmp_path / "guests.csv")
    expect(page.locator(".sample")).to_contain_text("Great <b>bed</b>.")
    expect(page.locator(".findings")).to_contain_text("Rows with no text")
    assert axe(page) == [] and not study.project.reviews.exists()
    page.get_by_label("Topic column").select_option("place")
    expect(page.locator(".sample strong")).to_have_text("Harbour")
    page.get_by_role("button", name="Import 1 review").click()
    expect(page.get_by_text("Added 1 review.")).to_be_visible()
    assert study.review("007").topic == "Harbour"


def test_a_folder_of_annotators_is_imported_under_new_names(study, visit, axe, tmp_path):
    for by in ("x", "y", "z"):
        (tmp_path / "brat" / by).mkdir(parents=True)
        (tmp_path / "brat" / by / "r1.txt").write_text("Great bed")
        (tmp_path / "brat" / by / "r1.ann").write_text("T1\tThing 6 9\tbed\n")
    page = visit(study.lead, "/p/hotels/import/")
    page.set_input_files("input[webkitdirectory]", tmp_path / "brat")
    page.get_by_label("Name for x").fill("a")
    page.get_by_label("Import y as").select_option("gold")
    page.get_by_label("Import z as").select_option("model")
    page.get_by_label("Name for z").fill("tagger")
    assert axe(page) == []
    page.get_by_role("button", name="Import 1 review").click()
    expect(page.get_by_text("Added 1 review.")).to_be_visible()
    sets = study.review().annotations
    assert {each.by: each.kind for each in sets} == {"a": "annotator", "gold": "gold", "tagger": "suggestion"}
    assert {each.spans[0].type for each in sets} == {"Thing"}


def test_a_dropped_file_with_errors_shows_all_of_them(study, visit):
    page = visit(study.lead, "/p/hotels/import/")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'bad.csv')); return data; }",
        'id,text\n1,Good, cheap\n2,Fine\n3,"Bad\n',
    )
    page.dispatch_event("#upload", "drop", {"dataTransfer": dropped})
    expect(page.locator(".notice.error li")).to_contain_text(["line 4: a quotation mark", "line 2: the row has more"])
    expect(page.get_by_role("button", name="Import")).to_have_count(0)


def test_an_export_says_what_it_lost_and_downloads(study, visit, axe):
    text = "Great bed"
    study.add(review(text, work("a", [OPINION], [span(text, "t", "target", "bed")]), round="First"))
    page = visit(study.lead, "/p/hotels/export/")
    assert axe(page) == []
    page.get_by_text("More formats").first.click()
    page.get_by_label("brat standoff").check()
    page.get_by_role("button", name="Export").click()
    expect(page.locator(".findings")).to_contain_text("Rounds, the sentences open")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download hotels-brat.zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("a/r1.ann").startswith(b"T1\ttarget 6 9\tbed\n")
        assert json.loads(archive.read("opinionate.json"))["reviews"]["r1"]["topic"] == "Harbour Hotel"


def test_a_derived_scheme_is_used_in_the_editor_and_adjudicated(study, visit, tmp_path):
    for by, line in {"a": "T1\tThing 6 9\tbed\n", "b": "T1\tPraise 0 5\tGreat\n"}.items():
        (tmp_path / by).mkdir()
        (tmp_path / by / "r1.txt").write_text("Great bed here")
        (tmp_path / by / "r1.ann").write_text(line)
    found = reader.read([tmp_path])
    study.add(*owners.assigned(found, owners.Ownership(sets={"a": owners.Owner(finished=())})), scheme=found.scheme)
    page = editing.open_editor(visit, study, study.a)
    editing.mark(page, "Great", next(each.key for each in found.scheme.shortcuts if each.type == "Praise"))
    editing.finish(page)
    changes.catch_up(study.project)
    assert [(each.type, each.at) for each in study.review().gold.spans] == [("Praise", ((0, 5),))]


def test_quads_are_counted_in_the_preview_and_offered_first_for_export(study, visit, axe, tmp_path):
    (tmp_path / "train.tsv").write_text("too dear .\t-1,-1 RESTAURANT#PRICES 0 0,2\n")
    page = visit(study.lead, "/p/hotels/import/")
    page.set_input_files("input[name=files]", tmp_path / "train.tsv")
    expect(page.locator("main")).to_contain_text("implicit span")
    page.get_by_role("button", name="Import 1 review").click()
    expect(page.get_by_text("Added 1 review.")).to_be_visible()
    page = visit(study.lead, "/p/hotels/export/")
    expect(page.get_by_label("ACOS quads")).to_be_checked()
    page.get_by_text("More formats").first.click()
    page.get_by_label("ASTE triplets").check()
    assert axe(page) == []
    page.get_by_role("button", name="Export").click()
    expect(page.locator(".findings")).to_contain_text("Opinions whose aspect or words are implicit")


def test_the_preview_shows_languages_and_takes_another(study, visit, axe, tmp_path):
    rows = "id,text,language\n1,Ca. 9 Euro inkl. Tee,\n2,iPhone ممتاز جدا,Arabic\n3,房间很干净。2天就到了,\n"
    (tmp_path / "guests.csv").write_text(rows, encoding="utf-8")
    page = visit(study.lead, "/p/hotels/import/")
    page.set_input_files("input[name=files]", tmp_path / "guests.csv")
    expect(page.locator("#languages")).to_contain_text("Arabic 1, Chinese 1")
    expect(page.locator(".sample [lang=ar]")).to_have_css("direction", "rtl")
    assert axe(page) == []
    page.get_by_text("Language and encoding").click()
    page.locator("select[name=language]").select_option("de")
    expect(page.locator("#languages")).to_contain_text("German 2, Arabic 1")
    page.get_by_role("button", name="Import 3 reviews").click()
    expect(page.get_by_text("Added 3 reviews.")).to_be_visible()
    assert (study.review("1").language, len(study.review("1").sentences)) == ("de", 1)


def test_raters_columns_are_offered_and_can_be_chosen(study, visit, axe, tmp_path):
    (tmp_path / "a.csv").write_text("text,A1,A2,A3\nCold soup.,neg,neg,pos\nKind staff.,pos,neg,pos\n")
    page = visit(study.lead, "/p/hotels/import/")
    page.set_input_files("input[name=files]", tmp_path / "a.csv")
    page.get_by_role("button", name="Read them as ratings").click()
    page.get_by_role("checkbox", name="a3").uncheck()
    assert axe(page) == []
    page.get_by_role("button", name="Use these columns").click()
    expect(page.locator(".owners tbody th")).to_have_text(["A1", "A2"])
    page.get_by_role("button", name="Import 2 reviews").click()
    expect(page.get_by_text("Added 2 reviews.")).to_be_visible()


def test_the_editor_hides_tags_and_shows_entities_as_characters(study, visit):
    study.add(review("Bo &amp; I: it&#39;s <b>ok</b>.<br /><br />Caf&eacute; &lt;i&gt;", work("a")))
    page = editing.open_editor(visit, study, study.a)
    expect(page.locator(".sentence .own p")).to_have_text(["Bo & I: it's ok.", "Café <i>"])
