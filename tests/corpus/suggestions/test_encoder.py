import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from annotator.cli import main
from corpus.errors import Refusal
from corpus.formats import corpus_file
from corpus.scheme.definition import default_scheme
from corpus.suggestions import encoder
from corpus.suggestions.interface import Course, Query
from corpus.values import Corpus
from tests.corpus.suggestions.dinners import COURSE, SCHEME, UNSEEN, dinner
from tests.examples import NEITHER, OPINION, review, span, work

BRIEF = replace(COURSE, lessons=COURSE.lessons[:1])


@pytest.fixture(autouse=True)
def unset(monkeypatch):
    monkeypatch.delenv(encoder.SETTING, raising=False)


@pytest.mark.parametrize(
    ("languages", "is_english"), [(["en", ""], True), ([""], True), (["es"], False), (["en", "en", "de"], False)]
)
def test_the_model_is_chosen_by_the_reviews_language(languages, is_english):
    course = Course(SCHEME, [(review("Ok.", language=each), work("a")) for each in languages])
    for engine in (encoder.BASE, encoder.SMALL):
        assert engine.source(course) == (engine.english if is_english else engine.multilingual)


def test_the_setting_can_name_a_model_on_the_hub(monkeypatch):
    monkeypatch.setenv(encoder.SETTING, "owner/model")
    assert encoder.BASE.source(COURSE) == "owner/model"


def test_asking_about_the_engines_loads_no_heavy_library():
    code = (
        "import sys; from corpus.suggestions.engines import ENGINES; [each.problem() for each in ENGINES.values()]; "
        "sys.exit(bool({'torch', 'transformers', 'scipy'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match="install-encoder"):
        encoder.BASE.train(COURSE)


def test_a_folder_is_told_what_it_lacks(monkeypatch, tmp_path):
    monkeypatch.setattr(encoder, "find_spec", lambda name: True)
    monkeypatch.setenv(encoder.SETTING, str(tmp_path))
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).touch()
    assert "lacks config.json." in encoder.BASE.problem()
    monkeypatch.setenv(encoder.SETTING, str(tmp_path / "gone"))
    assert "does not exist" in encoder.BASE.problem()


def test_it_needs_lessons(tiny):
    with pytest.raises(Refusal, match="needs finished work"):
        encoder.BASE.train(Course(SCHEME))


def test_a_model_is_refused_once_the_files_are_others(tiny, tmp_path, monkeypatch):
    from safetensors.torch import load_file, save_file

    weights = shutil.copytree(tiny, tmp_path / "copy") / "model.safetensors"
    monkeypatch.setenv(encoder.SETTING, str(weights.parent))
    stored = encoder.BASE.train(BRIEF).dump()
    save_file({name: each + 1 for name, each in load_file(weights).items()}, weights)
    with pytest.raises(Refusal, match="Train it again"):
        encoder.BASE.load(stored)
    weights.write_text("not a model")
    with pytest.raises(Refusal, match="could not be loaded"):
        encoder.BASE.load(stored)


def test_a_half_finished_download_is_not_taken_for_a_model(tiny, tmp_path):
    from corpus.suggestions.encoder.pretrained import Pretrained

    shutil.copytree(tiny, tmp_path / "copy", ignore=shutil.ignore_patterns("tok*", "vocab*"))
    with pytest.raises(Refusal, match="tokenizer's files are missing"):
        Pretrained(str(tmp_path / "copy"))


def test_it_trains_in_bfloat16_where_the_processor_has_it(tiny, monkeypatch):
    monkeypatch.setattr("corpus.suggestions.encoder.pretrained._has_bfloat16", lambda device: True)
    [found] = encoder.BASE.train(BRIEF).predict([Query(BRIEF.lessons[0][0])])
    assert found.review == BRIEF.lessons[0][1].review


def test_the_lexicon_gives_the_polarity_that_a_few_lessons_cannot_teach(tiny):
    text = "superb"
    opinion = span(text, "o", "opinionexpression", text, polarity="positive", strength="strong")
    made = review(text, work("a", [OPINION], [opinion]))
    model = encoder.BASE.train(Course(default_scheme(), [(made, made.annotations[0])]))
    found = model.predict([Query(review(word), [OPINION]) for word in ("superb", "terrible")])
    assert [each.spans[0].attrs["polarity"] for each in found] == ["positive", "negative"]


def test_the_command_takes_it_from_a_folder(tiny, tmp_path):
    taught, plain, out = (str(tmp_path / f"{name}.jsonl") for name in ("taught", "plain", "out"))
    for path, made in ((taught, BRIEF.lessons[0][0]), (plain, replace(dinner(*UNSEEN[1])[0], annotations=()))):
        with open(path, "wb") as file:  # noqa: PTH123
            corpus_file.write(Corpus(SCHEME, [made]), file)
    main(["suggest", plain, "--train", taught, "--encoder", "-o", out])
    [made] = corpus_file.read((tmp_path / "out.jsonl").read_bytes().splitlines(), "out").reviews
    assert made.work_by("encoder", "suggestion").review == {"verdict": "good"}
    with pytest.raises(SystemExit, match="needs --train or --evaluate"):
        main(["suggest", plain, "--small-encoder", "-o", out])


def test_a_pretrained_encoder_finds_words_that_are_like_the_marked_ones(tiny_folder):
    cars = ["toyota", "honda", "nissan", "audi", "volvo", "mazda", "subaru", "porsche"]
    sites = ["facebook", "youtube", "ebay", "wikipedia"]
    lessons = []
    for number, car in enumerate(cars):
        text = "We got {}, {}.".format(*[car, sites[number % 4]][:: 1 if number < 4 else -1])
        made = review(text, work("a", [OPINION], [span(text, "o", "opinionexpression", car)]))
        lessons.append((made, made.annotations[0]))
    try:
        model = encoder.SMALL.train(Course(default_scheme(), lessons))
    except Refusal as refusal:
        pytest.skip(f"offline, and the model is not in the cache: {refusal}")
    unseen = review("We got hyundai, instagram. We got netflix, volkswagen. We got ford.")
    [found] = model.predict([Query(unseen, [OPINION, OPINION, NEITHER])])
    assert [each.words(unseen.text) for each in found.spans] == ["hyundai", "volkswagen"]
