"""Fills the installation that the environment names, and prints each member's token and sets as JSON.

Arguments: the numbers of annotators who have work to do, of reviews that `a` and `b` have finished, and of annotators
who have no work.
"""

import json
import sys
from itertools import chain

from msgspec.structs import replace

from annotator import installation
from benchmarks import corpora
from benchmarks.installation import member, project

SETS_EACH = 4


def seed(annotators, finished, takers):
    from annotator.accounts.authentication import create_token
    from annotator.assignment import assignments

    fresh = (replace(review, id=f"open-{review.id}") for review in corpora.plain(annotators * SETS_EACH))
    study = project("Study", chain(corpora.paired(finished), fresh))
    ids = study.reviews.filter(key__startswith="open-").order_by("pk").values_list("pk", flat=True)
    working = [member(study, f"annotator{number}") for number in range(annotators)]
    assignments.assign(study, {pk: [working[number % annotators]] for number, pk in enumerate(ids)}, "Open")
    idle = [member(study, f"taker{number}") for number in range(takers)]
    return {
        who.name: {
            "token": create_token(who.user, "tests")[1],
            "sets": list(study.sets.filter(by=who.name).values_list("pk", flat=True)),
        }
        for who in [study.members.get(name="lead"), *working, *idle]
    }


if __name__ == "__main__":
    installation.prepare()
    print(json.dumps(seed(*map(int, sys.argv[1:]))))
