"""Simulated annotators, who keep their own account of what the server has confirmed."""

import random
import time
from collections import Counter

import requests

from tests.team.lab import table


class _Person:
    def __init__(self, lab, name):
        self.api, self.name = lab.api(name), name
        self.failures = Counter()  # by status, or "no reply"

    def _send(self, path, body, deadline):
        """Like the editor, it sends a request until it is confirmed."""
        while True:
            try:
                reply = self.api.post(path, json=body)
                if reply.ok:
                    return reply.json()
                assert reply.status_code >= 500, reply.text
                failure = reply.status_code
            except requests.RequestException:
                failure = "no reply"
            self.failures[failure] += 1
            assert time.monotonic() < deadline, f"The edit was not saved: {failure}"
            time.sleep(0.1)


class Annotator(_Person):
    def __init__(self, lab, name, seed=0):
        super().__init__(lab, name)
        self.random = random.Random(f"{name} {seed}")
        self.tokens = {pk: self.api.json(f"sets/{pk}/")["tokens"] for pk in lab.people[name]["sets"]}
        self.spans = {pk: {} for pk in self.tokens}
        self.batches = {pk: [] for pk in self.tokens}
        self.count = 0

    def edit(self, patience=0, only_add=False):
        """Adds, changes or deletes a span."""
        pk = self.random.choice(list(self.tokens))
        spans, self.count = self.spans[pk], self.count + 1
        key = f"s{self.count}"
        if spans and not only_add and (len(spans) > 40 or self.random.random() < 0.3):
            key = self.random.choice(list(spans))
        free = [at for at in self.tokens[pk] if all(span["at"] != [at] for span in spans.values())]
        after = {"id": key, "type": "modifier", "at": [self.random.choice(free)], "attrs": {"modifier": "negation"}}
        if key in spans and self.random.random() < 0.5:
            after = None
        change = {"item": "span", "id": key, "before": spans.get(key), "after": after}
        batch = {"batch": f"{self.name}-{self.count}", "changes": [change]}
        self._send(f"sets/{pk}/edits/", batch, time.monotonic() + patience)
        self.batches[pk].append(batch["batch"])
        spans[key] = after
        if after is None:
            del spans[key]

    def verify(self):
        """Each confirmed edit is in the history once, in order, and the spans are those that the edits made."""
        for pk, batches in self.batches.items():
            history = [edit["batch"] for edit in self.api.listed(f"sets/{pk}/edits/?page_size=1000")]
            assert [batch for batch in reversed(history) if batch.startswith(self.name)] == batches
            stored = self.api.json(f"sets/{pk}/")["spans"]
            assert {span["id"]: span for span in stored} == self.spans[pk]
        return sum(map(len, self.batches.values()))


class Taker(_Person):
    """Takes reviews from an open round, labels them and finishes them."""

    PER_REVIEW = 2
    LABEL = {"topic_relevant": "no"}

    def __init__(self, lab, name):
        super().__init__(lab, name)
        self.finished = []

    @classmethod
    def open_round(cls, lab, reviews):
        api = lab.api()
        api.result(api.start_import(table("Pool", reviews, sentences=1)))
        api.json("rounds/open/", "POST", json={"name": "Pool", "topic": "Pool", "per_review": cls.PER_REVIEW})

    def do_a_review(self, patience):
        deadline = time.monotonic() + patience
        if not (taken := self._send("sets/next/", {}, deadline).get("set")):
            return
        assert taken["id"] not in self.finished, "A finished review has come back."
        changes = [
            {"item": "sentence", "id": each["id"], "after": {"attrs": self.LABEL}} for each in taken["sentences"]
        ]
        self._send(f"sets/{taken['id']}/edits/", {"batch": "labels", "changes": changes}, deadline)
        assert not self._send(f"sets/{taken['id']}/finish/", {"step": taken["step"]}, deadline).get("problems")
        self.finished.append(taken["id"])

    @classmethod
    def verify_all(cls, lab, takers):
        """Each has finished just what was confirmed, and holds at most one more. No review went to too many."""
        for taker in takers:
            edits = "SELECT count(*) FROM corpus_edit WHERE set_id = a.id AND batch = 'labels'"
            own = f"""corpus_annotationset a WHERE "by" = '{taker.name}'"""
            sets = lab.sql(f"SELECT a.id, step, ({edits}) FROM {own} ORDER BY a.id")
            assert [row for row in sets if row[1] == "done"] == [(pk, "done", 1) for pk in taker.finished]
            assert len(sets) <= len(taker.finished) + 1
        crowded = f"""SELECT review_id FROM corpus_annotationset WHERE "by" LIKE 'taker%'
            GROUP BY review_id HAVING count(*) > {cls.PER_REVIEW}"""
        assert not lab.sql(crowded)
        return sum(len(taker.finished) for taker in takers)
