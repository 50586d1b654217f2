import json
import tracemalloc

from msgspec.structs import replace

from agreement.merging import batch
from annotator.cli import main
from corpus.formats import corpus_file
from corpus.scheme.definition import default_scheme
from corpus.values import Corpus
from tests.agreement.simulated_crowd import crowd
from tests.annotator.adjudication.desk import A_LABELS, CLEAN, TEXT, disputed, words
from tests.examples import review, work


def test_merge_adds_gold_and_lists_the_disputes(tmp_path, capsys):
    source, target = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    with source.open("wb") as out:
        corpus_file.write(
            Corpus(default_scheme(), [disputed(), review(TEXT, work("a", A_LABELS, CLEAN), id="r2")]), out
        )
    main(["merge", str(source), "-o", str(target)])
    listed, notes = capsys.readouterr()
    assert listed.splitlines() == [
        "r1\t40-55\tsentence label\tThe lift broke.\ta: Negative fact\tb: Neither",
        "r1\t2-12\tboundary\tvery clean\ta: Opinion “clean”\tb: Opinion “very clean”",
        "r1\t44-48\tonly one annotator\tlift\ta: Polar target “lift”\tb: Not marked",
    ]
    assert "fewer than two annotators: 1" in notes
    first, second = corpus_file.read(target.read_bytes().splitlines(), "out").reviews
    assert (words(first.gold), first.gold.finished, second.gold) == (["room", "rude"], (), None)
    assert first.annotators == disputed().annotators
    written = target.read_bytes()
    main(["merge", str(target), "-o", str(target)])
    assert [json.loads(line) for line in target.read_bytes().splitlines()] == list(
        map(json.loads, written.splitlines())
    )


def test_merged_reviews_are_let_go(monkeypatch):
    monkeypatch.setattr(batch, "PART", 1)
    size = 2**20
    reviews = (replace(review(TEXT, id=f"r{n}"), meta={"note": "x" * size}) for n in range(100))
    tracemalloc.start()
    try:
        assert sum(1 for _ in batch.Batch(Corpus(default_scheme(), reviews))) == 100
        assert tracemalloc.get_traced_memory()[1] < 20 * size
    finally:
        tracemalloc.stop()


def merged_by_weight(tmp_path, corpus):
    source, target = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    with source.open("wb") as out:
        corpus_file.write(corpus, out)
    main(["merge", str(source), "--weighted", "-o", str(target)])
    return list(corpus_file.read(target.read_bytes().splitlines(), "out").reviews)


def test_weighted_takes_the_likeliest_everywhere(tmp_path, capsys):
    corpus, _ = crowd(1, 60)
    alone = review(TEXT, corpus.reviews[0].annotations[0], id="alone")
    reviews = merged_by_weight(tmp_path, Corpus(corpus.scheme, [*corpus.reviews, alone]))
    assert all(each.gold.review for each in reviews)
    assert {each.gold.review_remark.origin.source for each in reviews} == {"agreed", "weighted", "unopposed"}
    assert "Open disputes: 0" in capsys.readouterr().err


def test_weighted_does_not_pretend_to_know_which_of_two_is_right(tmp_path, capsys):
    merged_by_weight(tmp_path, Corpus(default_scheme(), [disputed()]))
    notes = capsys.readouterr().err
    assert "Reliability cannot be estimated" in notes and "Open disputes: 3" in notes
