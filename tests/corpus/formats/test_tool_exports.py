"""The exports of doccano, Label Studio and Prodigy."""

import csv
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.errors import Refusal
from corpus.formats import reader
from corpus.structure import complete

TEXT = "The tea was bitter."


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(*rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def spans(review, work=None):
    work = work or review.annotations[0]
    words = {span.id: span.words(review.text) for span in work.spans}
    return [
        (span.type, words[span.id], *((role, words[end]) for role, ends in span.links.items() for end in ends))
        for span in work.spans
    ]


def labels(found):
    return [{work.by: work.review for work in review.annotations} for review in found.reviews]


def told(found, words):
    return sum(count for message, count in found.told.items() if words in message)


def region(key, words, label, text=TEXT, **more):
    start = text.index(words)
    value = {"start": start, "end": start + len(words), "text": words, "labels": [label]}
    return {"id": key, "from_name": "part", "type": "labels", "value": value | more}


def choice(*values, name="mood"):
    return {"from_name": name, "type": "choices", "value": {"choices": list(values)}}


def by(user, *results, **more):
    return {"completed_by": user, "result": list(results), **more}


def task(*annotations, text=TEXT, **more):
    return {"id": 1, "data": {"text": text}, "annotations": list(annotations), **more}


def asked(answer="accept", text=TEXT, **more):
    return {"text": text, "_input_hash": 1, "_task_hash": 2, "answer": answer, **more}


def test_each_doccano_file_is_an_annotator_and_the_scheme_has_keys(read, zipped):
    def member(start):
        return lines({"id": 1, "text": TEXT, "label": [[start, 7, "Thing"], [12, 18, "Blame"]], "Comments": ["Hm"]})

    found = read({"export.zip": zipped({"a.jsonl": member(4), "b.jsonl": member(0)})})
    (review,) = found.reviews
    assert (found.format, review.id, review.meta) == ("doccano", "1", {})
    assert [(work.by, work.finished, spans(review, work)[0]) for work in review.annotators] == [
        ("a", ("expression",), ("Thing", "tea")),
        ("b", ("expression",), ("Thing", "The tea")),
    ]
    assert review.annotations[0].review_remark.note == "Hm"
    assert {each.type for each in found.scheme.shortcuts} == {"Thing", "Blame"}


def test_doccano_relations_in_a_shared_project(read):
    entities = [{"id": 7, "label": "Thing", "start_offset": 4, "end_offset": 8}]
    entities.append({"id": 8, "label": "Blame", "start_offset": 12, "end_offset": 18})
    relations = [{"from_id": 8, "to_id": end, "type": "of"} for end in (7, 9)]
    found = read({"all.jsonl": lines({"id": 1, "data": TEXT, "entities": entities, "relations": relations})})
    (review,) = found.reviews
    assert spans(review, review.gold) == [("Thing", "tea"), ("Blame", "bitter", ("of", "tea"))]
    assert (told(found, "trimmed"), told(found, "not among the spans")) == (1, 1)


def test_doccano_classes_from_projects_that_number_their_texts_differently(read):
    header = ["id", "text", "label", "Comments"]
    first = table(header, [1, "Hot.", "warm#good", ""], [2, "Cold.", "", ""], [3, "Hot.", "warm", ""])
    second = table(header[::-1], ["", "good", "Hot.", 2], ["", "bad", "Cold.", 3])
    found = read({"x/admin.csv": first, "y/admin.csv": second})
    assert labels(found) == [
        {"x": {"label": ("good", "warm")}, "y": {"label": ("good",)}},
        {"y": {"label": ("bad",)}},
        {"x": {"label": ("warm",)}},
    ]
    assert not found.scheme.review[0].optional
    assert [each.attrs["label"] for each in found.scheme.shortcuts] == [("bad",), ("good",), ("warm",)]


def test_an_empty_doccano_line_is_finished_only_between_marked_ones(read):
    marked = [[], [[0, 3, "X"]], [], [[0, 3, "X"]], []]
    found = read({"a.jsonl": lines(*({"id": n, "text": TEXT, "label": each} for n, each in enumerate(marked)))})
    assert [len(review.annotations) for review in found.reviews] == [0, 1, 1, 1, 0]
    assert (told(found, "read as finished"), told(found, "not yet annotated")) == (1, 2)


@pytest.mark.parametrize(("text", "start"), [("😍 fine tea", 7), ("😍 fine tea", 8), ("So\r\nfine tea", 8)])
def test_offsets_with_no_words_are_counted_so_that_they_fit(read, text, start):
    found = read({"a.jsonl": lines({"id": 1, "text": text, "label": [[start, start + 3, "X"]]})})
    assert spans(found.reviews[0]) == [("X", "tea")]


def test_the_keys_that_tell_the_tool_may_follow_a_long_text(read):
    assert read({"a.jsonl": lines({"id": 1, "text": "Tea. " * 900, "label": ["good"]})}).format == "doccano"


@pytest.mark.parametrize("record", [{"label": "good"}, {"labels": [0, 3]}, {"answer": "accept"}, {"tags": ["a"]}])
def test_plain_reviews_are_not_taken_for_an_export(read, record):
    assert read({"a.jsonl": lines({"id": 1, "text": TEXT, **record})}).format == "table"


def test_label_studio_regions_relations_and_controls(read):
    results = [
        region("t", "tea", "Thing") | {"meta": {"text": ["Which?"]}},
        {"id": "t", "from_name": "kind", "type": "choices", "value": {"start": 4, "end": 7, "choices": ["drink"]}},
        region("b", "bitter", "Blame"),
        {"type": "relation", "from_id": "t", "to_id": "b", "direction": "left", "labels": ["of"]},
        {"type": "relation", "from_id": "t", "to_id": "b"},
        choice("sad"),
        {"from_name": "stars", "type": "rating", "value": {"rating": 3}},
        {"from_name": "why", "type": "textarea", "value": {"text": ["Too long in the pot"]}},
        {"from_name": "area", "type": "taxonomy", "value": {"taxonomy": [["Menu", "Tea"]]}},
        {"from_name": "box", "type": "rectanglelabels", "value": {"x": 1, "y": 2}},
    ]
    given = task(by({"id": 4, "email": "a@example.org"}, *results))
    given["data"] = {"review": "Another, much longer text stands here.", "shown": TEXT, "hotel": "Inn"}
    found = read({"a.json": json.dumps([given])})
    (review,) = found.reviews
    (work,) = review.annotations
    assert (review.text, review.topic, work.by, work.finished) == (
        TEXT,
        "Inn",
        "a@example.org",
        ("sentence", "expression"),
    )
    assert spans(review) == [("Thing", "tea", ("relation", "bitter")), ("Blame", "bitter", ("of", "tea"))]
    assert (work.spans[0].attrs, work.spans[0].note) == ({"kind": "drink"}, "Which?")
    assert work.review == {"mood": "sad", "stars": "3", "why": "Too long in the pot", "area": "Menu#Tea"}
    kinds = {each.name: each.kind for each in found.scheme.review}
    assert kinds == {"mood": "choice", "stars": "ordered", "why": "text", "area": "choice"}
    assert told(found, "rectanglelabels") == 1


def test_label_studio_in_mid_study(read):
    annotations = [
        by(1, choice("glad"), updated_at="2024-02-02", ground_truth=True),
        by(1, choice("sad"), updated_at="2024-01-01"),
        by(2, was_cancelled=True),
    ]
    drafts = [{"user": f"{n}@example.org", "created_username": f"x, {n}", "result": [choice("sad")]} for n in (1, 2)]
    prediction = {
        "model_version": "v1",
        "score": 0.4,
        "result": [choice("sad"), region("t", "tea", "Thing", score=0.9)],
    }
    found = read({"a.json": json.dumps([task(*annotations, drafts=drafts, predictions=[prediction, 17])])})
    works = {work.by: work for work in found.reviews[0].annotations}
    assert {name: (work.kind, bool(work.finished), work.review["mood"]) for name, work in works.items()} == {
        "1": ("annotator", True, "glad"),
        "2": ("annotator", False, "sad"),
        "gold": ("gold", True, "glad"),
        "v1": ("suggestion", True, "sad"),
    }
    assert (works["v1"].review_remark.score, works["v1"].spans[0].score) == (0.4, 0.9)
    assert [told(found, each) for each in ("earlier", "drafts", "cancelled", "only the number")] == [1, 1, 1, 1]


def test_a_region_that_misses_its_words_moves_to_them_or_becomes_implicit(read):
    results = [region("t", "tea", "Thing", start=2, end=5), region("p", "tea", "Thing", text=TEXT)]
    results[1]["value"] |= {"start": 30, "end": 35, "text": "price"}
    found = read({"a.json": json.dumps([task(by(1, *results))])})
    moved, lost = found.reviews[0].annotations[0].spans
    assert (moved.at, lost.is_implicit, lost.note) == (((4, 7),), True, "price")
    assert (told(found, "moved to them"), told(found, "read as implicit")) == (1, 1)


def test_spans_in_another_field_are_listed_and_not_moved_into_the_text(read):
    results = [region("a", "tea", "Thing"), region("b", "bitter", "Blame"), region("c", "tea", "Thing", "Weak tea")]
    found = read({"a.json": json.dumps([task(by(1, *results)) | {"data": {"title": "Weak tea", "body": TEXT}}])})
    assert (spans(found.reviews[0]), told(found, "another field")) == ([("Thing", "tea"), ("Blame", "bitter")], 1)


def test_user_1_of_two_installations_is_two_people_but_two_snapshots_are_one(read):
    def export(mood, made):
        return json.dumps([task(by(1, choice(mood), created_at=made))])

    found = read({"a.json": export("sad", "9:00"), "b.json": export("glad", "9:30")})
    assert labels(found) == [{"a": {"mood": "sad"}, "b": {"mood": "glad"}}]
    assert labels(read({"a.json": export("sad", "9:00"), "b.json": export("sad", "9:00")})) == [{"1": {"mood": "sad"}}]


def test_json_min_has_its_controls_after_the_id(read):
    def row(user, **controls):
        return {
            "text": TEXT,
            "city": "Bath",
            "id": 1,
            **controls,
            "annotator": user,
            "annotation_id": user,
            "lead_time": 1,
        }

    rows = [row(1, Food="bad", part=[region("", "tea", "Thing")["value"]]), row(2, Food={"choices": ["bad", "odd"]})]
    found = read({"a.json": json.dumps([*rows, row(None) | {"id": 2}])})
    assert labels(found) == [{"1": {"Food": ("bad",)}, "2": {"Food": ("bad", "odd")}}, {}]
    assert (spans(found.reviews[0]), found.reviews[0].meta) == ([("Thing", "tea")], {"city": "Bath"})


def test_label_studio_csv_must_show_or_be_told_which_columns_were_annotated(read):
    def export(name):
        header = ["annotation_id", "annotator", "city", "id", "lead_time", name, "text"]
        return {"a.csv": table(header, [1, 1, "Bath", 1, 2.5, "sad", TEXT], [2, 1, "York", 2, 2.5, "glad", "Good."])}

    assert labels(read(export("sentiment")))[0] == {"1": {"sentiment": "sad"}}
    with pytest.raises(Refusal, match="from: city, mood"):
        read(export("mood"))
    assert labels(read(export("mood"), label_column="mood"))[1] == {"1": {"mood": "glad"}}


def test_damaged_spans_in_label_studio_csv_are_not_taken_for_a_class(read):
    header = ["annotation_id", "annotator", "id", "label", "lead_time", "text"]
    marked = json.dumps([region("", "tea", "Thing")["value"]])
    content = table(header, [1, 1, 1, marked, 2.5, TEXT], [2, 2, 1, marked[:-9], 2.5, TEXT], [3, 3, 1, "", 2.5, TEXT])
    with pytest.raises(
        Refusal, match=r"a\.csv, \w+ 3: the column “label” holds spans, and here they are not valid JSON$"
    ):
        read({"a.csv": content})


def test_prodigy_choices_sessions_and_answers(read):
    options = [{"id": n, "text": name} for n, name in enumerate(["sad", "glad", "neither"])]
    answers = [
        asked(options=options, accept=[0], _session_id="tea-a", flagged=True, meta={"city": "Bath"}),
        asked(options=options, accept=[1], _annotator_id="tea-b"),
        asked("ignore", options=options, accept=[1], _session_id="tea-c"),
        asked(text="Good.", options=options, accept=[1], _session_id="2024-01-01_09-00-00"),
    ]
    found = read({"d.jsonl": lines(*answers)})
    assert labels(found) == [{"tea-a": {"label": "sad"}, "tea-b": {"label": "glad"}}, {"d": {"label": "glad"}}]
    assert found.scheme.review[0].values == ("sad", "glad", "neither")
    assert (found.reviews[0].meta, found.reviews[0].annotations[0].review_remark.unsure) == ({"city": "Bath"}, True)
    assert told(found, "ignored") == 1


def test_prodigy_yes_or_no_questions_add_up(read):
    found = read({"a.jsonl": lines(asked(label="FOOD"), asked("reject", label="STAFF"))})
    assert labels(found) == [{"a": {"FOOD": "yes", "STAFF": "no"}}]


def test_prodigy_spans_relations_and_rejected_lines(read):
    tokens = [{"start": start, "end": end} for start, end in [(0, 3), (4, 7), (8, 11), (12, 18)]]
    thing = {"token_start": 0, "token_end": 1, "label": "Thing"}
    relation = {"head": 3, "child": 1, "child_span": thing, "label": "of"}
    rejected = asked("reject", "Bad pot.", spans=[{"start": 4, "end": 7, "label": "Thing"}])
    found = read({"a.jsonl": lines(asked(tokens=tokens, spans=[thing], relations=[relation]), rejected)})
    assert spans(found.reviews[0]) == [("Thing", "The tea"), ("token", "bitter", ("of", "The tea"))]
    assert (found.reviews[1].annotations, told(found, "rejected")) == ((), 1)


def test_a_prodigy_review_is_gold_beside_its_versions(read):
    versions = [asked(accept=[mood], sessions=names) for mood, names in [("sad", ["a", "b"]), ("glad", ["c"])]]
    (review,) = read({"a.jsonl": lines(asked(accept=["sad"], versions=versions))}).reviews
    assert review.gold.review == {"label": "sad"}
    assert [work.review["label"] for work in review.annotators] == ["sad", "sad", "glad"]


@pytest.mark.parametrize(
    ("pattern", "reviews", "sets", "marked", "links", "answers"),
    [
        ("doccano-spans-es.jsonl", 50, 50, 131, 0, 0),
        ("doccano-relations-zh.jsonl", 1, 1, 39, 23, 0),
        ("doccano-classes.jsonl", 100, 100, 0, 0, 100),
        ("doccano-classes-tweets-*", 100, 200, 0, 0, 200),
        ("labelstudio-choices-apps.json", 150, 150, 0, 0, 150),
        ("labelstudio-min-hotels-vi.json", 200, 200, 0, 0, 416),
        ("labelstudio-restaurants-de.json", 300, 300, 267, 0, 81),
        # Its 312 annotations less three that their annotator did again, and one draft.
        ("labelstudio-relations-de.json", 300, 310, 1506, 888, 884),
        ("prodigy-choice-supplements.jsonl", 600, 599, 0, 0, 597),
        ("prodigy-relations-es.jsonl", 100, 44, 103, 106, 0),
    ],
)
def test_real_exports(data, pattern, reviews, sets, marked, links, answers):
    found = reader.read(sorted((data / "tools").glob(pattern)))
    works = [work for review in found for work in review.annotations]
    all_spans = [span for work in works for span in work.spans]
    assert (found.format, found.count, len(works)) == (pattern.partition("-")[0], reviews, sets)
    assert (len(all_spans), sum(len(work.review) for work in works)) == (marked, answers)
    assert sum(len(ends) for span in all_spans for ends in span.links.values()) == links


SAMPLES = [
    {"id": 1, "text": TEXT, "label": [[4, 7, "X"]], "cats": ["a"], "Comments": [{"comment": "c"}], "meta": {"a": 1}},
    {
        "text": TEXT,
        "entities": [{"id": 1, "label": "X", "start_offset": 4, "end_offset": 7}],
        "relations": [{"from_id": 1, "to_id": 1, "type": "r"}],
    },
    task(
        by({"id": 1}, region("t", "tea", "X"), choice("a"), {"type": "relation", "from_id": "t", "to_id": "t"}),
        by(2, {"from_name": "mood", "value": {"rating": 2}}, prediction={"id": 5, "result": [choice("a")]}),
        drafts=[{"user": "u", "result": [choice("b")]}],
        predictions=[5, {"score": 0.5, "result": [region("t", "tea", "X")]}],
    ),
    {
        "text": TEXT,
        "id": 1,
        "a": "b",
        "c": [{"start": 4, "end": 7}],
        "annotator": 1,
        "annotation_id": 1,
        "lead_time": 1,
    },
    asked(
        options=[{"id": 1, "text": "a"}],
        accept=[1],
        tokens=[{"start": 0, "end": 3}],
        spans=[{"start": 4, "end": 7, "label": "X"}],
        relations=[{"head": 0, "child": 0, "label": "r"}],
        versions=[asked(label="L", sessions=["a"])],
    ),
]
JUNK = [None, "", " ", "x", "gold", -1, 0, 999, 1.5, True, [], {}, [[]], [{}], ["x"], {"id": []}]


def holders(value):
    """Each list and object inside a value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from holders(value[key])


@settings(max_examples=400)
@given(sample=st.sampled_from(SAMPLES), random=st.randoms(use_true_random=True))
def test_a_value_of_the_wrong_kind_is_read_or_refused(sample, random):
    damaged = json.loads(json.dumps(sample))
    for holder, key in random.sample(list(holders(damaged)), 2):
        holder[key] = random.choice(JUNK)
    with TemporaryDirectory() as folder:
        Path(folder, "a.jsonl").write_text(lines(sample, damaged))
        try:
            reviews = list(reader.read([Path(folder)]))
        except Refusal as refusal:
            assert str(refusal)
        else:
            assert reviews == [complete(each) for each in reviews]
