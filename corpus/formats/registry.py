"""The table of formats. A new format is a module with any of `sniff`, `parse` and `write`, and a row here."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from msgspec import Struct

from corpus.formats.findings import Findings
from corpus.formats.options import Options, Parsed
from corpus.formats.sources import File


class Format(Struct, frozen=True):
    title: str
    # Whether a file is in this format. Every file meets every sniffer, so its module imports nothing heavy.
    sniff: Callable[[File, Options], bool] | None = None
    read: Callable[[list[File], Options, Findings], Parsed] | None = None
    # Takes the corpus, a binary stream and the findings; with several `suffixes`, also the chosen one without its dot.
    # A data set takes what `writer.write` is told about it.
    write: Callable[..., None] | None = None
    suffixes: tuple[str, ...] = ()  # of what is written; the first is the usual one
    summary: str = ""  # of what is written
    project: bool = False  # it is read from many kinds of file, with plain texts among them
    marker: str = ""  # a suffix that settles the format, which spares opening the thousands of files beside it
    rows: bool = False  # its ids may differ from file to file, so a project knows its reviews by their text
    one_set: bool = False  # it holds one set of each review, which `losses.single_set` picks

    @property
    def is_one_way(self) -> bool:
        """Whether what is written cannot be imported again."""
        return self.read is None or self.suffixes == _TABLE


def _at(place: str, *first: str) -> Callable[..., Any]:
    """The function at `module:name`. It is imported when it is first called, as some bring heavy libraries."""
    module, name = place.split(":")
    function = cache(lambda: getattr(import_module(f"corpus.formats.{module}"), name))
    return lambda *arguments: function()(*first, *arguments)


DATASET = "dataset"
_TABLE = (".csv", ".xlsx")
FORMATS = {
    "corpus": Format(
        "Corpus file",
        _at("corpus_file:sniff"),
        _at("corpus_file:parse"),
        _at("corpus_file:write"),
        (".jsonl",),
        "Everything, with nothing lost.",
    ),
    DATASET: Format(
        "Data set",
        write=_at("dataset.writer:write"),
        suffixes=(".zip",),
        summary="Train, validation and test splits with a card, for pandas and Hugging Face.",
        one_set=True,
    ),
    "table": Format(
        "Tables",
        _at("tables.reader:sniff"),
        _at("tables.reader:parse"),
        _at("tables.writer:write_all"),
        _TABLE,
        "Labels, spans and opinions in one workbook. As CSV, the labels.",
        rows=True,
    ),
    "doccano": Format("doccano", _at("tools.exports:sniff", "doccano"), _at("tools.exports.doccano:parse"), rows=True),
    "labelstudio": Format(
        "Label Studio", _at("tools.exports:sniff", "labelstudio"), _at("tools.exports.labelstudio:parse"), rows=True
    ),
    "prodigy": Format("Prodigy", _at("tools.exports:sniff", "prodigy"), _at("tools.exports.prodigy:parse"), rows=True),
    "ratings": Format("Table of ratings", _at("tables.reader:sniff_ratings"), _at("tables.ratings:parse"), rows=True),
    "reviews": Format(
        "Review table",
        write=_at("tables.writer:write_reviews"),
        suffixes=_TABLE,
        summary="Each review with its labels.",
    ),
    "sentences": Format(
        "Sentence table",
        write=_at("tables.writer:write_sentences"),
        suffixes=_TABLE,
        summary="Each sentence with its label.",
    ),
    "spans": Format(
        "Span table",
        write=_at("tables.writer:write_spans"),
        suffixes=_TABLE,
        summary="Each span with its values and links.",
    ),
    "opinions": Format(
        "Opinion table",
        write=_at("tables.writer:write_opinions"),
        suffixes=_TABLE,
        summary="Who says what about what, resolved.",
    ),
    "text": Format("Plain text", _at("tables.reader:sniff_text"), _at("tables.reader:parse_text"), rows=True),
    "mmax2": Format(
        "MMAX2",
        _at("mmax2:sniff"),
        _at("mmax2.reader:parse"),
        _at("mmax2.writer:write"),
        (".zip",),
        "A project in the layout of the Darmstadt corpus.",
        project=True,
        marker=".mmax",
    ),
    "xmi": Format(
        "UIMA XMI",
        _at("inception:sniff_xmi"),
        _at("inception.project:parse_xmi"),
        _at("inception.writer:write"),
        (".zip",),
        "With a type system, for INCEpTION and DKPro.",
        project=True,
        marker=".xmi",
    ),
    "webanno": Format("WebAnno TSV", _at("inception:sniff_tsv"), _at("inception.project:parse_tsv"), project=True),
    "brat": Format(
        "brat standoff",
        read=_at("brat.reader:parse"),
        write=_at("brat.writer:write"),
        suffixes=(".zip",),
        summary="A folder for each annotator, with configuration.",
        project=True,
        marker=".ann",
    ),
    "semeval": Format(
        "SemEval-2022 JSON",
        _at("absa.semeval22:sniff"),
        _at("absa.semeval22.reader:parse"),
        _at("absa.semeval22.writer:write"),
        (".json",),
        "The opinions of one annotator or the gold, by sentence.",
        one_set=True,
    ),
    "semeval14": Format(
        "SemEval-2014 XML",
        _at("absa:sniff", "semeval14"),
        _at("absa.semeval_xml.reader:parse"),
        _at("absa.semeval_xml.writer:write_2014"),
        (".xml",),
        "Aspect terms and categories with their polarity, by sentence.",
        one_set=True,
    ),
    "semeval16": Format(
        "SemEval-2016 XML",
        _at("absa:sniff", "semeval16"),
        _at("absa.semeval_xml.reader:parse"),
        _at("absa.semeval_xml.writer:write_2016"),
        (".xml",),
        "Targets with category and polarity, by review and sentence.",
        one_set=True,
    ),
    "aste": Format(
        "ASTE triplets",
        _at("absa:sniff", "aste"),
        _at("absa.aste:parse"),
        _at("absa.aste:write"),
        (".txt",),
        "Aspect, opinion and polarity, as token numbers.",
        one_set=True,
    ),
    "acos": Format(
        "ACOS quads",
        _at("absa:sniff", "acos"),
        _at("absa.acos:parse"),
        _at("absa.acos:write"),
        (".tsv",),
        "Aspect, category, polarity and opinion, as token ranges.",
        one_set=True,
    ),
    "asqp": Format(
        "ASQP quads",
        _at("absa:sniff", "asqp"),
        _at("absa.asqp:parse"),
        _at("absa.asqp:write"),
        (".txt",),
        "Aspect, category, polarity and opinion, as words, for generative models.",
        one_set=True,
    ),
    "huliu": Format("Hu and Liu's reviews", _at("absa:sniff", "huliu"), _at("absa.huliu:parse")),
    "conll": Format(
        "CoNLL BIO",
        write=_at("tools.conll:write"),
        suffixes=(".conll",),
        summary="The spans of one annotator or the gold as token tags, for training taggers.",
        one_set=True,
    ),
}
READERS = {name: each.read for name, each in FORMATS.items() if each.read}
WRITERS = {name: each.write for name, each in FORMATS.items() if each.write}
