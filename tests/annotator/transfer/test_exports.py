import io
import json

import pytest
from msgspec.structs import replace

from annotator.transfer import exports
from annotator.workflow import blindness
from corpus.formats import corpus_file
from corpus.formats.registry import FORMATS, WRITERS
from corpus.store import tokens
from tests.examples import OPINION, review, span, work

DOWNLOAD = "/api/projects/hotels/download/"
TEXT = "The bed is great."
SPANS = [span(TEXT, "t", "target", "bed"), span(TEXT, "o", "opinionexpression", "great", {"target": ["t"]})]
NOTED = [replace(SPANS[0], note="ZEBRA"), SPANS[1]]


def download(study, **query):
    reply = study.client(study.lead).get(DOWNLOAD, query)
    assert reply.status_code == 200, reply.content
    return b"".join(reply.streaming_content), json.loads(reply.get("Opinionate-Left-Out", "{}"))


def reviews_in(content):
    return corpus_file.read(content.splitlines(), "export").reviews


def test_the_default_export_holds_everything(study):
    original = review(TEXT, work("a", [OPINION], NOTED), work("gold", [OPINION], SPANS, kind="gold"), meta={"n": "1"})
    study.add(original)
    content, left_out = download(study)
    assert (reviews_in(content), left_out) == ([original], {})


def test_finished_only_writes_two_of_three_and_says_so(study):
    states = {"r1": ("sentence", "expression"), "r2": ("sentence", "expression"), "r3": ()}
    study.add(*(review(TEXT, work("a", [OPINION], SPANS, done), id=key) for key, done in states.items()))
    client = study.client(study.lead)
    page = client.post("/p/hotels/export/", {"finished_only": "on"}, format="multipart").url
    study.run_jobs()
    job = study.project.jobs.get()
    content = b"".join(client.get(f"/api/projects/hotels/jobs/{job.pk}/file/").streaming_content)
    assert [each.id for each in reviews_in(content)] == ["r1", "r2"]
    assert "Skipped: annotation sets that are not finished (1): r3" in job.result["notes"]
    assert "Annotation sets that are not finished" in client.get(page).text


@pytest.mark.parametrize("to", [name for name in WRITERS if FORMATS[name].suffixes[0] != ".zip"])
def test_a_lead_gets_nobody_elses_work_on_a_review_they_have_yet_to_annotate(study, to):
    text = "The ZEBU is great."
    (row,) = study.add(review(text))
    study.assign(study.lead, study.a, gate="own")
    noted = replace(span(text, "o", "opinionexpression", "great"), note="ZEBRA")
    study.annotate(study.a, labels=[OPINION], spans=[noted], finish=True)
    content, left_out = download(study, to=to)
    assert b"ZEBRA" not in content and b"ositive" not in content
    assert left_out["others' work on reviews that you have yet to annotate"] == 1
    assert not blindness.has_seen("lead", row.pk)


def test_exporting_others_work_counts_as_seeing_it(study):
    first, second = study.add(review(TEXT, work("a", [OPINION], SPANS)), review(TEXT, work("b", [OPINION]), id="r2"))
    assert [each.id for each in reviews_in(download(study, who="a")[0])] == ["r1"]
    assert (blindness.has_seen("lead", first.pk), blindness.has_seen("lead", second.pk)) == (True, False)


def test_an_unknown_name_is_refused_with_the_known_ones(study):
    study.add(review(TEXT, work("a", [OPINION], SPANS)))
    reply = study.client(study.lead).get(DOWNLOAD, {"who": "c"})
    assert (reply.status_code, reply.json()["detail"]) == (400, "There is no work by “c”. There is work by: a.")


def test_gold_is_the_merge_or_a_lone_annotators_finished_work(study):
    pair = [work(by, [OPINION], SPANS) for by in "ab"]
    study.add(review(TEXT, *pair), review(TEXT, pair[0], id="r2"), review(TEXT, id="r3"))
    content, left_out = download(study, who="gold")
    found = {each.id: [(w.kind, len(w.spans)) for w in each.annotations] for each in reviews_in(content)}
    assert (found, left_out["reviews with no gold"]) == ({"r1": [("gold", 2)], "r2": [("gold", 2)]}, 1)


@pytest.mark.parametrize("to", ["acos", "dataset"])
def test_a_format_with_one_set_tells_only_of_what_it_wrote(study, to):
    own, other, guess = work("a", [OPINION], SPANS), work("b", [OPINION]), work("tagger", [OPINION], kind="suggestion")
    study.add(review(TEXT, own, guess, id="alone"), review(TEXT, own, other, id="disputed"))
    export = exports.Export(study.project, None, exports.Selection(to))
    losses = export.write(io.BytesIO())
    assert (export.summary.reviews, list(export.summary.sets)) == (1, ["a"])
    assert not [each for each in losses if "which is a model" in each.message]


def test_the_editor_shows_the_tokens_that_an_export_gave_whatever_the_tokeniser_does_since(study, monkeypatch):
    study.add(replace(review(TEXT), tokens=()))
    study.assign(study.a)
    exported = json.loads(b"".join(study.client(study.lead).get(DOWNLOAD).streaming_content).splitlines()[1])
    monkeypatch.setattr(tokens, "tokenize", lambda text: ((0, len(text)),))
    shown = study.client(study.a).get(f"/api/projects/hotels/sets/{study.set_of(study.a).pk}/").json()
    assert shown["tokens"] == exported["tokens"] == [list(token) for token in review(TEXT).tokens]
