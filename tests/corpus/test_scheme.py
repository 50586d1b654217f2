import msgspec
import pytest

from corpus.errors import Refusal
from corpus.scheme import definition as scheme
from corpus.scheme.attributes import unanswered
from tests.examples import BAD_FACT, NEITHER, OPINION

DEFAULT = scheme.default_scheme()


def test_the_default_scheme_survives_toml_and_json():
    assert scheme.from_toml(scheme.to_toml(DEFAULT)) == DEFAULT
    assert scheme.from_data(msgspec.to_builtins(DEFAULT)) == DEFAULT


def test_every_sentence_key_sets_a_whole_label():
    labels = [shortcut.attrs for shortcut in DEFAULT.shortcuts if not shortcut.type]
    assert len(labels) == 6
    assert not any(unanswered(DEFAULT.sentence, label) for label in labels)


def test_hidden_answers_do_not_make_a_sentence_evaluative():
    labels = [OPINION, BAD_FACT, NEITHER, BAD_FACT | {"topic_relevant": "no"}, {}]
    assert [DEFAULT.evaluative_class(label) for label in labels] == ["opinionated", "polar_fact", None, None, None]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("name = ", "not valid TOML"),
        ("colour = 1", "unknown field `colour`"),
        ('[[spans]]\nname = "x"\n[[spans]]\nname = "x"', "span type “x” twice"),
        ('[[spans]]\nname = "x"\n[[spans.links]]\nname = "l"\nto = ["y"]', "“y”, which does not exist"),
        ('[[sentence]]\nname = "a"\nwhen = { b = ["yes"] }', "depends on “b”"),
        (
            '[[sentence]]\nname = "a"\nvalues = ["y"]\n[[sentence]]\nname = "b"\nwhen = { a = ["n"] }',
            "not a value of a",
        ),
    ],
)
def test_a_broken_scheme_is_refused_with_its_cause(source, cause):
    with pytest.raises(Refusal, match=cause):
        scheme.from_toml(source)
