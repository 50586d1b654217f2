from contextlib import contextmanager

from django.db import connection

from corpus.store.sql import query
from tests.annotator.transfer.test_exports import SPANS, TEXT
from tests.examples import OPINION, review, work

SCANNED = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'corpus_span'"


@contextmanager
def effort(spent):
    """Notes the spans that PostgreSQL has scanned, or the hundreds of steps that SQLite has taken."""
    if connection.vendor == "postgresql":
        [(before,)] = query(SCANNED)
        yield
        connection.check_constraints()  # as a commit would
        spent.append(query(SCANNED)[0][0] - before)
    else:
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        yield
        connection.connection.set_progress_handler(None, 0)
        spent.append(len(steps))


def test_an_import_costs_no_more_as_the_tables_outgrow_their_statistics(study):
    def add(numbers):
        study.add(*[review(TEXT, work("a", [OPINION], SPANS), id=str(number)) for number in numbers])

    add([0])
    query("ANALYZE corpus_span")
    spent = []
    for start in range(1, 200, 40):
        with effort(spent):
            add(range(start, start + 40))
    assert spent[-1] <= 1.5 * spent[0]
