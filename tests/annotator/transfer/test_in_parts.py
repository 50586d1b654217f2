"""An import and an export come out the same when their parts are done by other processes."""

import io
import pickle

import pytest

from annotator.transfer import exports
from corpus.formats import corpus_file
from corpus.store import reads, staging
from corpus.values import Corpus
from tests.annotator.transfer.test_exports import SPANS, TEXT
from tests.examples import OPINION, review, work


def sent(value):
    return pickle.loads(pickle.dumps(value))


def elsewhere(function, parts):
    for part in list(parts):
        yield sent(sent(function)(*sent(part)))


@pytest.fixture(autouse=True)
def small_parts_done_elsewhere(monkeypatch):
    for module, size in ((staging, "BATCH"), (reads, "CHUNK")):
        monkeypatch.setattr(module, size, 2)
        monkeypatch.setattr(module, "share", elsewhere)


def test_reviews_keep_their_order_and_what_is_found_adds_up(study):
    unlabelled = work("b", [{}], finished=("sentence",))
    reviews = [review(TEXT, work("a", [OPINION], SPANS), unlabelled, id=key, meta={"n": 1}) for key in "edcba"]
    outcome = staging.import_corpus(study.project, Corpus(study.project.scheme, reviews))
    found = {each.message: (each.count, each.places) for each in outcome.findings}
    assert found["unlabelled sentence"] == (5, list("edcba"))

    export, out = exports.Export(study.project, study.lead, exports.Selection()), io.BytesIO()
    export.write(out)
    assert list(corpus_file.read(out.getvalue().splitlines(), "export").reviews) == reviews
    assert (export.summary.reviews, export.summary.sets["a"].spans) == (5, 5 * len(SPANS))
    assert export.summary.sets["b"].finished == {"sentence": 5}


def test_a_name_need_have_work_in_only_one_part(study):
    study.add(*[review(TEXT, work(name, [OPINION]), id=str(number)) for number, name in enumerate("aabaa")])
    export = exports.Export(study.project, None, exports.Selection(who="b"))
    assert [each.id for each in export.reviews()] == ["2"]
    assert [(each.message, each.count) for each in export.findings] == [("reviews with no work by b", 4)]
