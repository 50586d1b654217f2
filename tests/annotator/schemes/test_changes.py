import msgspec
import pytest
from django.urls import reverse
from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.origins import is_merged
from annotator.adjudication import actions
from annotator.schemes.changes import version
from annotator.schemes.guidelines import guidelines_of
from annotator.workflow import changes
from benchmarks import corpora
from corpus.scheme.attributes import Attribute
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme, SpanType, default_scheme, to_toml
from corpus.scheme.renames import Rename, Renaming
from corpus.store import reads
from corpus.values import Review
from tests.annotator.schemes.leading import OPINION, RENAMES, offered, opinion, patch, post, strengths, undo
from tests.annotator.test_search import LABELS, SPANS, TEXT
from tests.annotator.test_sentences import settle
from tests.examples import NEITHER, review, span, work


def test_annotations_keys_and_titles_follow_a_renamed_value(annotated, any_size):
    assert strengths(annotated, [("", "faint"), ("weak", "weak"), ("average", "medium"), ("strong", "strong")]).url
    scheme = annotated.project.scheme
    assert scheme.types[OPINION].attributes[1].values == ("faint", "weak", "medium", "strong")
    assert opinion(annotated).attrs["strength"] == "medium"
    key = next(key for key in scheme.shortcuts if key.key == "w")
    assert (key.attrs["strength"], key.title) == ("medium", "Positive, medium")


@pytest.mark.parametrize(("typed", "shown"), [("Holder", "Source"), ("Speaker", "Speaker")])
def test_a_title_that_spells_the_name_follows_it_unless_another_is_typed(annotated, typed, shown):
    post(annotated, "type", "name=holder", name="source", title=typed)
    assert annotated.project.scheme.types["source"].title == shown


def test_two_values_can_be_swapped(annotated):
    strengths(annotated, [("weak", "average"), ("average", "weak"), ("strong", "strong")])
    assert opinion(annotated).attrs["strength"] == "weak"


def test_deleting_a_value_in_use_is_refused_with_the_count_and_can_be_mapped(annotated):
    rows = [("weak", "weak"), ("strong", "strong")]
    reply = strengths(annotated, rows)
    assert "The value “average” of Strength (Opinion) is used by 1 annotation." in reply.text
    assert (annotated.project.scheme, opinion(annotated)) == (default_scheme(), SPANS[3])
    assert strengths(annotated, rows, map=offered(reply, "Change them to strong")).status_code == 302
    assert opinion(annotated).attrs["strength"] == "strong"
    assert "w" not in [key.key for key in annotated.project.scheme.shortcuts]


def test_what_is_not_in_use_is_deleted_with_its_keys_and_links(annotated):
    assert post(annotated, "type", "name=holder", delete="yes").status_code == 302
    scheme = annotated.project.scheme
    assert [role.name for role in scheme.types[OPINION].links] == ["target", "modifier"]
    assert scheme.types["target"].links[0].to == ("target", "polar_target")
    assert "h" not in [key.key for key in scheme.shortcuts]


def test_a_span_type_is_mapped_onto_another(study):
    spans = [span(TEXT, "we", "holder", "We"), replace(SPANS[3], links={"holder": ("we",)})]
    study.add(review(TEXT, work("a", LABELS, spans)))
    reply = post(study, "type", "name=holder", delete="yes")
    assert "“Holder” is used by 1 annotation" in reply.text
    assert (
        post(study, "type", "name=holder", delete="yes", map=offered(reply, "Change them to Target")).status_code == 302
    )
    assert [each.type for each in study.review().annotators[0].spans] == ["target", OPINION]
    assert study.project.scheme.types[OPINION].role("holder").to == ("target",)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data["spans"][0]["links"].pop(0), "The link “Target” of Opinion is used by 1"),
        (lambda data: data["spans"][0]["links"][0].update(to=["holder"]), "lead to a span type"),
        (lambda data: data["spans"][0]["attributes"][1].update(when={"polarity": ["neutral"]}), "no longer be asked"),
        (lambda data: data["spans"][0].update(colour="red;"), "not a colour"),
        (lambda data: data["shortcuts"][0].update(key="F13"), "cannot be a key"),
        (lambda data: data["shortcuts"][0].update(key="2"), "twice"),
    ],
)
def test_the_api_refuses_a_harmful_scheme(annotated, change, cause):
    change(data := msgspec.json.decode(msgspec.json.encode(default_scheme())))
    reply = patch(annotated, scheme=data)
    assert (reply.status_code, annotated.project.scheme) == (400, default_scheme())
    assert cause in reply.json()["detail"]


def test_a_mapping_that_would_lose_an_answer_changes_nothing(annotated):
    reply = patch(annotated, renames=[Rename("polar_target", "polar_target_polarity", to="isReference")])
    assert (reply.status_code, annotated.review().annotators[0].spans) == (400, tuple(SPANS))


def test_imported_misfits_do_not_block_a_change(study):
    study.add(review(TEXT, work("a", LABELS, [replace(SPANS[3], links={}, attrs={"strength": "huge"})])))
    assert strengths(study, [("weak", "weak"), ("strong", "strong")]).status_code == 302


def test_a_change_to_a_scheme_that_has_moved_on_is_a_conflict(annotated):
    seen = version(annotated.project.scheme_json)
    patch(annotated, renames=[Rename("holder", to="source")])
    assert patch(annotated, version=seen, renames=[Rename("target", to="aspect")]).status_code == 409


def test_a_new_attribute_type_and_link_can_be_annotated_and_counted(study):
    post(study, "attribute", "type=target", name="aspect", was=["", ""], value=["room", "staff"], optional="on")
    post(study, "type", name="reason", title="Reason", colour="#123456")
    post(study, "link", f"type={OPINION}", name="because", to=["reason"])
    assert [key.type for key in study.project.scheme.shortcuts][-1] == "reason"
    study.add(review(TEXT))
    study.assign(study.a)
    links = {"because": ["why"], "target": ["t"]}
    spans = [span(TEXT, "why", "reason", "lift"), span(TEXT, "t", "target", "It", aspect="room")]
    study.annotate(study.a, labels=LABELS, spans=[*spans, span(TEXT, "o", OPINION, "clean", links)])
    totals = study.client(study.lead).get(reverse("statistics:api_totals", args=["hotels"])).json()
    assert {"room": 1, "staff": 0} in [each["counts"] for each in totals["distributions"]]
    assert (totals["spans"]["reason"], totals["links"]["because"]) == (1, 1)


def test_guidance_changes_without_touching_a_review(annotated):
    source = to_toml(default_scheme()).replace("Leave the author unmarked.", "Never the author.")
    assert post(annotated, "source", source=source).status_code == 302
    assert annotated.project.scheme.types["holder"].guidance.endswith("Never the author.")
    assert (annotated.project.scheme_version, annotated.project.structure_version) == (1, 0)
    assert "not valid TOML" in post(annotated, "source", source="[[").text


def test_dropping_the_span_level_moves_sets_on(study):
    study.add(review(TEXT, work("a", LABELS, finished=["sentence"])))
    assert study.set_of(study.a).step == "expression"
    assert patch(study, scheme={"sentence": default_scheme().sentence}).status_code == 200
    assert study.set_of(study.a).step == "done"


def test_undo_works_across_a_rename(study, any_size):
    study.add(review(TEXT))
    study.assign(study.a)
    study.annotate(study.a, labels=LABELS, spans=SPANS)
    study.annotate(study.a, labels=[NEITHER] * 3, spans=SPANS[:2])
    before = review(TEXT, work("a", LABELS, SPANS))
    assert patch(study, renames=RENAMES).status_code == 200
    undo(study, study.a, study.set_of(study.a).pk)
    change = SchemeChange(Renaming(default_scheme(), RENAMES), study.project.scheme)
    (expected,), (now,) = change.review(before).annotators, study.review().annotators
    assert (now.sentences, sorted(now.spans, key=str)) == (expected.sentences, sorted(expected.spans, key=str))


def adjudication(study, row):
    return Adjudication(study.project.scheme, reads.load(row.pk).review).merged()


def test_gold_decisions_and_their_undo_survive_renames_and_additions(study, any_size):
    rows = study.add(*corpora.paired(3, seed=2))
    for row in rows:
        settle(study.judge, row, "b", leave=1)
    before, renaming = [adjudication(study, row) for row in rows], Renaming(default_scheme(), RENAMES)
    change = SchemeChange(renaming, renaming.scheme())
    assert sum(len(each.disputes) for each in before) > 10
    assert patch(study, renames=RENAMES).status_code == 200
    assert post(study, "attribute", "type=target′", name="aspect", was=[""], value=["room"]).status_code == 302
    changes.catch_up(study.project)
    for row, was in zip(rows, before, strict=True):
        now = adjudication(study, row)
        assert (len(now.open), len(now.disputes)) == (1, len(was.disputes))
        assert [replace(each, origin=None) for each in now.gold.spans] == [
            replace(each, origin=None) for each in change.review(Review(text="", annotations=(was.gold,))).gold.spans
        ]
        assert list(map(is_merged, now.gold.spans)) == list(map(is_merged, was.gold.spans))
        undo(study, study.judge, row.sets.get(kind="gold").pk)
        assert len(adjudication(study, row).open) == 2


def test_guidelines_start_from_the_default_and_show_no_raw_html(study):
    assert "polar fact" in guidelines_of(study.project)
    post(study, "edit_guidelines", text="# Ours\r\n\r\n<script>alert(1)</script>")
    assert "meanwhile" in post(study, "edit_guidelines", text="Mine", version=version("")).text
    page = study.client(study.a).get(reverse("schemes:guidelines", args=["hotels"])).text
    assert "<h1>Ours</h1>" in page and "&lt;script&gt;alert" in page
    url = reverse("schemes:api_guidelines", args=["hotels"])
    assert study.client(study.a).put(url, {"text": ""}).status_code == 403
    assert "polar fact" in study.client(study.lead).put(url, {"text": ""}).json()["text"]


def test_a_mapping_dissolves_the_disputes_that_it_settles_and_leaves_the_other_decisions(study, any_size):
    theirs = [*SPANS[:3], replace(SPANS[3], attrs={"polarity": "positive", "strength": "weak"})]
    (row,) = study.add(review(TEXT, work("a", LABELS, SPANS), work("b", LABELS, theirs)))
    settle(study.judge, row, "a")
    actions.finish(study.judge, row.pk)
    assert len(adjudication(study, row).disputes) == 2
    assert patch(study, renames=[Rename(OPINION, "strength", "average", to="weak")]).status_code == 200
    now = adjudication(study, row)
    assert (len(now.disputes), now.open, now.is_final) == (1, [], True)
    assert [each.attrs["strength"] for each in now.gold.spans if each.type == OPINION] == ["weak"]


def test_every_page_follows_a_foreign_scheme(study):
    scheme = Scheme(spans=(SpanType("thing", attributes=(Attribute("items", ("x", "y")), Attribute("gloss"))),))
    spans = [span(TEXT, key, "thing", "Room", items=key, gloss="a=b") for key in "xy"]
    study.add(review(TEXT, work("a", spans=spans, finished=["expression"])), scheme=scheme)
    client = study.client(study.lead)
    for route, query, shown in [
        ("schemes:scheme", "", "free text"),
        ("schemes:keys", "", "gloss"),
        ("search:search", "type=thing&attr=gloss%3Da%3Db", "<strong>2</strong> hits"),
        ("search:consistency", "", "y × 1"),
        ("statistics:labels", "", "thing · items"),
        ("statistics:targets", "", "No target"),
    ]:
        assert shown in client.get(f"{reverse(route, args=['hotels'])}?{query}").text
