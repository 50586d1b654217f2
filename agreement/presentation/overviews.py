"""Tables that set comparisons side by side: pairs, annotators against gold, rounds and reviews."""

from msgspec.structs import replace

from agreement.presentation import models
from agreement.presentation.cells import Cell, Column, Table, count, number
from agreement.presentation.summary import Headline, headlines
from agreement.reports.figures import Figures, Report
from agreement.reports.selection import Selection
from agreement.reports.settings import FEW_ANNOTATORS

MATRICES = 5  # annotators; more get a heat map in place of a matrix for each layer
_UNRANKED = 3  # annotators, whose pairs say more than a ranking would
_LAYERS = {
    "review": "Review labels",
    "sentence": "Sentence labels",
    "spans": "Spans",
    "attributes": "Attributes",
    "links": "Links",
}


def pair_matrices(report: Report) -> list[Table]:
    """For each layer, every annotator against every other."""
    if not report.overall or len(report.overall.annotators) > MATRICES:
        return []
    names, by_pair = report.overall.annotators, {pair.annotators: pair for pair in report.pairs}
    layers = {pair: headlines(figures) for pair, figures in by_pair.items()}

    def matrix(title: str, cells: dict[tuple[str, ...], Cell]) -> Table:
        absent = Cell("–", reason="no reviews in common")
        rows = [[Cell(b), *(cells.get((a, b), absent) if a < b else Cell("") for a in names[:-1])] for b in names[1:]]
        return Table(title, [Column("Annotator"), *map(Column, names[:-1])], rows)

    found = [matrix("Reviews in common", {pair: count(figures.reviews) for pair, figures in by_pair.items()})]
    for at, layer in enumerate(headlines(report.overall)):
        if layer.n:
            cells = {pair: replace(own[at].cell, interval=None) for pair, own in layers.items()}
            found.append(matrix(f"{layer.title} ({layer.symbol})", cells))
    return found


def people(report: Report) -> Table | None:
    """Each annotator against the others, the lowest first."""
    if len(report.people) <= _UNRANKED:
        return None
    ranked = sorted(report.people, key=lambda each: (each.agreement is None, each.agreement or 0))
    shares = {"With the others": [each.agreement for each in ranked]}
    if len(layers := {layer for each in ranked for layer in each.layers}) > 1:
        shares |= {title: [e.layers.get(layer) for e in ranked] for layer, title in _LAYERS.items() if layer in layers}
    shares["With gold"] = [each.gold for each in ranked]
    shares = {title: own for title, own in shares.items() if any(share is not None for share in own)}
    rows = [
        [Cell(person.name), count(person.reviews), count(person.n), *(_share(own[at]) for own in shares.values())]
        for at, person in enumerate(ranked)
    ]
    columns = [Column("Annotator"), Column("Reviews"), Column("n")]
    columns += [Column(title, main=title == "With the others") for title in shares]
    help = (
        "The share of items on which each agrees with the others, the lowest first. It is not corrected for chance. "
        "n counts an item once for every other annotator who had it."
    )
    if any(person.reliability is not None for person in ranked):
        columns.append(Column("Reliability"))
        for row, person in zip(rows, ranked, strict=True):
            row.append(replace(_share(person.reliability), interval=person.reliability_interval))
        help += " Reliability is the share of their labels and values that they knew and did not guess, by MACE."
    return Table("Annotators", columns, rows, help)


def _share(value: float | None) -> Cell:
    return Cell(number(value), value, reason="nothing in common" if value is None else "")


def against_gold(report: Report) -> Table | None:
    if len(report.gold) > FEW_ANNOTATORS:
        return None  # the table of annotators has a figure for each
    help = "Gold is usually made from these annotators' own work, so it flatters them."
    return _side_by_side("Against gold", help, [(each.annotators[1], each, headlines(each)) for each in report.gold])


def trend(report: Report) -> Table | None:
    rounds = [(each.name or "No round", each.figures, headlines(each.figures, each.name)) for each in report.rounds]
    return _side_by_side("By round", "A change means little while the intervals overlap widely.", rounds)


def hardest(report: Report) -> Table | None:
    main = report.main
    layers = [layer for layer in _LAYERS if main and getattr(main, layer)]
    has_topics = any(review.topic for review in report.hardest)
    rows = [
        [
            Cell(review.id, opens=Selection(review=review.id)),
            *[Cell(review.topic)] * has_topics,
            *(count(review.disagreements[layer], Selection(layer, review=review.id)) for layer in layers),
        ]
        for review in report.hardest
    ]
    columns = [Column("Review"), *[Column("Topic")] * has_topics, *(Column(_LAYERS[layer]) for layer in layers)]
    help = "Counts of disagreements, over all pairs."
    if "spans" in layers:
        help += " A span counts unless the other annotator has exactly the same one."
    return Table("Reviews with most disagreement", columns, rows, help) if rows else None


def overviews(report: Report) -> list[Table]:
    found = [people(report), hardest(report), trend(report), against_gold(report), *models.tables(report)]
    return [table for table in found if table]


def _side_by_side(title: str, help: str, sides: list[tuple[str, Figures, list[Headline]]]) -> Table | None:
    if not sides:
        return None
    rows = [[Cell("Reviews"), *(count(figures.reviews) for _, figures, _ in sides)]]
    for layer in zip(*(layers for *_, layers in sides), strict=True):
        if any(each.n for each in layer):
            rows.append([Cell(f"{layer[0].title} ({layer[0].symbol})"), *(each.cell for each in layer)])
    return Table(title, [Column("Layer"), *(Column(name, main=True) for name, *_ in sides)], rows, help)
