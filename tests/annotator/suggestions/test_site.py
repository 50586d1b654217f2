import subprocess
import sys

import pytest

from annotator.schemes.changes import Proposal, change_scheme
from annotator.suggestions import editor, learning
from annotator.workflow import blindness
from corpus.jobs import runner
from corpus.scheme.renames import Rename, Renaming
from corpus.store import reads
from tests.annotator.suggestions.asking import alone, ask, cardboard, offers, opinions, url
from tests.examples import NEITHER, OFF_TOPIC, OPINION, review, span, work

FACT = {"topic_relevant": "yes", "opinionated": "no", "polar_fact": "yes"}


def leak(number):
    text, polarity = f"The shower leaked in {number}.", ("negative", "positive")[number % 2]
    spans = [span(text, "f", "polar_target", "shower", isReference="false", polar_target_polarity=polarity)]
    return review(text, work("c", [FACT | {"polar_fact_polarity": polarity}], spans), id=f"f{number}")


def test_spans_are_offered_in_the_sentences_that_the_annotator_called_evaluative(study):
    alone(study, "The bed was lovely. The bar was great.", [OPINION, NEITHER])
    assert opinions(study, study.a) == ["lovely"]
    first, second = offers(study, study.a)
    assert offers(study, study.a, sentence=second["sentence"]) == [second] and first["given"] == OPINION
    assert offers(study, study.a, sentence="x") == 400
    for other in (study.b, study.lead):
        assert study.client(other).get(url("api_set", study.set_of(study.a).pk)).status_code == 404


@pytest.mark.parametrize(
    ("mode", "annotators", "options", "offered"),
    [
        (None, "a", {"gate": "own"}, True),
        (None, "ab", {}, False),
        (None, "ab", {"gate": "own"}, False),
        ("off", "a", {"gate": "own"}, False),
        ("all", "ab", {}, True),
        ("all", "a", {"training": True}, False),
    ],
)
def test_where_they_are_offered(study, mode, annotators, options, offered):
    [row] = study.add(review("The bed was lovely."))
    study.assign(*(getattr(study, name) for name in annotators), **options)
    if mode:
        assert study.client(study.lead).put(url("api_suggester"), {"mode": mode}).json()["mode"] == mode
    set_id = study.set_of(study.a).pk
    assert bool(editor.plugin(study.a, reads.load(row.pk, set_id), set_id)) == offered
    assert (offers(study, study.a) != 403) == offered


def test_spans_follow_the_label_that_the_annotator_gives(study):
    alone(study, "The shower leaked.", [NEITHER])
    assert offers(study, study.a)[0]["spans"] == []
    study.add(*[leak(number) for number in range(25)])
    learning.start_training(study.project)
    study.run_jobs()
    for polarity in ("negative", "positive"):
        study.annotate(study.a, labels=[FACT | {"polar_fact_polarity": polarity}])
        [fact] = offers(study, study.a)[0]["spans"]
        assert (fact["type"], fact["attrs"]["polar_target_polarity"]) == ("polar_target", polarity)


def test_asking_predicts_and_trains_in_the_background_and_only_when_there_is_more_to_do(study):
    study.add(*map(cardboard, range(10)))
    alone(study, "The doors are cardboard, said a nice man.", [OPINION])
    revisions = list(study.project.reviews.order_by("pk").values_list("revision", "status"))
    assert not study.project.jobs.exists()
    assert ask(study, study.a)["pending"] and ask(study, study.a)["pending"]
    assert study.project.jobs.count() == 2
    study.run_jobs()
    assert ask(study, study.a)["model"] == "suggester" and opinions(study, study.a) == ["cardboard"]
    assert study.project.jobs.count() == 2
    assert list(study.project.reviews.order_by("pk").values_list("revision", "status")) == revisions
    found = study.client(study.lead).get(url("api_suggester")).json()
    assert (found["reviews"], found["scores"]["trained"], found["scores"]["tested"]) == (10, 8, 2)
    assert set(found["learnt_from"]) == set(study.project.reviews.exclude(key="r1").values_list("pk", flat=True))
    assert "made suggestions for 2 that it had not seen" in study.client(study.lead).get(url("settings")).text


def test_a_programs_request_waits_for_the_job(study, monkeypatch):
    alone(study, "The bed was lovely.", [OPINION])
    monkeypatch.setattr("annotator.suggestions.offers.time.sleep", lambda _: study.run_jobs())
    found = study.client(study.a).get(url("api_set", study.set_of(study.a).pk)).json()
    assert (found["model"], found["pending"]) == ("suggester", False) and found["sentences"][0]["spans"]


def test_the_next_reviews_are_predicted_ahead_but_none_that_will_get_no_suggestions(study):
    rows = study.add(*[review(f"Bed {number} was lovely.", id=f"r{number}") for number in range(1, 15)])
    study.assign(study.a, reviews=rows[:3], gate="own")
    study.assign(study.a, study.b, reviews=rows[3:5], gate="own", round_name="Shared")
    study.assign(study.a, reviews=rows[5:], gate="own", round_name="More")
    offers(study, study.a)
    predicted = set(study.project.predictions.values_list("review", flat=True))
    assert predicted == {row.pk for row in rows[:3] + rows[5:11]}
    assert not ask(study, study.a, "r2")["pending"] and study.project.jobs.count() == 1


def test_no_suggestion_comes_from_a_model_that_saw_anothers_work_on_the_review(study):
    rows = study.add(*map(cardboard, range(10)))
    study.client(study.lead).post(url("settings"), {"mode": "all"}, format="multipart")
    study.client(study.lead).post(url("train"))
    study.run_jobs()
    row = next(row for row in rows if not row.predictions.exists())  # the others were held out
    study.assign(study.a, reviews=[row], gate="own")
    study.annotate(study.a, row.key, labels=[OPINION])
    ask(study, study.a, row.key)
    runner.run_due(apart_from=[learning.TASK])
    assert opinions(study, study.a, row.key, run=False) == ["nice"]
    assert opinions(study, study.a, row.key) == ["cardboard"]
    assert learning.training(study.project, "builtin").reviews == 9


def test_nor_from_one_that_saw_a_copy_of_it(study):
    study.add(*map(cardboard, range(10)))
    assert study.client(study.lead).post(url("api_train")).status_code == 202
    study.run_jobs()
    study.add(review(cardboard(0).text))
    study.client(study.lead).post(url("api_rest"))
    study.run_jobs()
    assert study.project.predictions.get(review__key="r1").learnt
    study.assign(study.a, reviews=study.project.reviews.filter(key="r1"), gate="own")
    study.annotate(study.a, labels=[OPINION])
    assert ask(study, study.a)["pending"]
    assert opinions(study, study.a) == ["nice"] and not learning.latest_job(study.project).active


def test_a_change_of_scheme_carries_the_predictions_over_and_retrains(study):
    study.add(*map(cardboard, range(10)))
    alone(study, "The doors are cardboard, said a nice man.", [OPINION])
    assert opinions(study, study.a) == ["cardboard"]
    before = learning.training(study.project, "builtin").pk
    renames = [Rename("opinionexpression", "polarity", "negative", to="bad")]
    change_scheme(study.project, Proposal(renames, Renaming(study.project.scheme, renames).scheme()))
    for run in (False, True):
        spans = offers(study, study.a, run=run)[0]["spans"]
        assert [each["attrs"]["polarity"] for each in spans if each["type"] == "opinionexpression"] == ["bad"]
    assert study.project.trainings.get().pk > before


@pytest.mark.parametrize("consistent", [True, False])
def test_sentence_labels_are_offered_only_where_held_out_work_shows_that_they_help(study, consistent):
    def labelled(number):
        labels = [OPINION, OFF_TOPIC] if consistent or number % 3 else [OFF_TOPIC, OPINION]
        text = f"The bed was lovely. My cousin is {number}. " * 5
        return review(text, work("c", labels * 5, finished=["sentence"]), id=str(number))

    study.add(*map(labelled, range(40)))
    learning.start_training(study.project)
    study.run_jobs()
    alone(study, "The bed was lovely. My cousin is here.", None)
    assert [offer["label"] for offer in offers(study, study.a)] == ([OPINION, OFF_TOPIC] if consistent else [{}, {}])


def test_the_lexicon_page_and_api_look_up_words(study):
    client, query = study.client(study.lead), {"q": "Problems, waste of time, <b>x</b> lovely"}
    found = [(row["word"], row["term"], row["label"]) for row in client.get(url("api_terms"), query).json()["results"]]
    assert found == [
        ("Problems", "problem", "negative"),
        ("waste of time", "waste of time", "negative"),
        ("<b>x</b>", "", "objective"),
        ("lovely", "lovely", "positive"),
    ]
    page = client.get(url("lexicon"), query).text
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x" not in page
    assert client.get(url("api_terms"), {"q": "a " * 201}).status_code == 400


def test_gold_is_compared_with_the_lexicon_except_where_the_lead_has_yet_to_annotate(study):
    def marked(key, words, polarity, *names):
        spans = [span(words, "o", "opinionexpression", words, polarity=polarity)]
        sets = [work(name, [OPINION], spans, kind="gold" if name == "gold" else "annotator") for name in names]
        return review(words, *sets, id=key)

    rows = study.add(
        marked("hidden", "ZEBRA", "negative", "gold"),
        marked("1", "Great", "positive", "gold", "c", "d"),
        marked("2", "great", "positive", "c"),
        marked("3", "too quiet", "negative", "gold"),
        marked("4", "cardboard", "negative", "gold"),
        marked("undecided", "awful", "negative", "c", "d"),
    )
    study.assign(study.lead, reviews=rows[:1], gate="own")
    client = study.client(study.lead)
    assert client.get(url("lexicon")).status_code == 200 and not study.lead.seen.exists()
    found = client.get(url("api_comparison")).json()["results"]
    assert [(row["words"], row["positive"], row["negative"], row["verdict"]) for row in found] == [
        ("great", 2, 0, "same"),
        ("cardboard", 0, 1, "missed"),
        ("too quiet", 0, 1, "opposite"),
    ]
    assert [blindness.has_seen("lead", row.pk) for row in rows] == [False, True, True, True, True, False]
    page = client.get(url("comparison"), {"verdict": "missed"}).text
    assert "cardboard" in page and "too quiet" not in page


def test_the_server_starts_without_a_learning_library(tmp_path, monkeypatch):
    code = """
import sys
import annotator.wsgi
from annotator.web import named_views
named_views.load_all()
print(*sys.modules)
"""
    monkeypatch.setenv("OPINIONATE_HOME", str(tmp_path))
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "annotator.suggestions.api" in loaded and not {
        "numpy",
        "scipy",
        "sklearn",
        "huggingface_hub",
        "safetensors",
        "torch",
    } & set(loaded)
