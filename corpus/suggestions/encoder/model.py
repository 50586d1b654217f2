"""A fine-tuned encoder: training it, storing it, and predicting with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
import safetensors.torch
import torch

from corpus.errors import Refusal
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme
from corpus.suggestions import passages
from corpus.suggestions.coverage import Habits, expected, habits
from corpus.suggestions.encoder import advice, training
from corpus.suggestions.encoder.advice import Advice
from corpus.suggestions.encoder.decoding import Decoder
from corpus.suggestions.encoder.network import Network
from corpus.suggestions.encoder.pretrained import batches, best_device
from corpus.suggestions.interface import Course, Progress, Query
from corpus.suggestions.passages import Passage
from corpus.suggestions.sets import assembled
from corpus.values import Work

AHEAD = 2000  # words that are read ahead, so that passages of like length can share a batch
BATCH = 1024  # pieces


class _Stored(msgspec.Struct):
    name: str
    scheme: Scheme
    habits: Habits
    advice: Advice
    source: str
    identity: str
    weights: bytes  # those that training changed, as safetensors in half precision


class FineTuned:
    def __init__(self, name: str, source: str, network: Network, habits: Habits, advice: Advice) -> None:
        self.name, self.source, self.network, self.habits, self.advice = name, source, network, habits, advice

    def predict(self, queries: Iterable[Query]) -> Iterator[Work]:
        waiting, words = list[Query](), 0
        for query in queries:
            if not waiting or query.review is not waiting[-1].review:
                if words >= AHEAD:
                    yield from self._predicted(waiting)
                    waiting, words = [], 0
                words += len(query.review.tokens)
            waiting.append(query)
            words += 1
        yield from self._predicted(waiting)

    def dump(self) -> bytes:
        changed = {
            name: each.detach().half().cpu() for name, each in self.network.named_parameters() if each.requires_grad
        }
        identity, weights = self.network.encoder.identity(), safetensors.torch.save(changed)
        return msgspec.msgpack.encode(
            _Stored(self.name, self.network.scheme, self.habits, self.advice, self.source, identity, weights)
        )

    @torch.inference_mode()
    def _predicted(self, queries: list[Query]) -> list[Work]:
        asked = [list(self._passages(query)) for query in queries]
        # A passage is read once, however many queries hold it.
        askers = defaultdict(list)
        for number, own in enumerate(asked):
            for place, passage in enumerate(own):
                askers[passage.text, *passage.words].append((number, place))
        groups = list(askers.values())
        cuts = [self.network.encoder.cut(asked[number][place]) for (number, place), *_ in groups]
        found = {}
        for batch in batches([len(cut.ids) for cut in cuts], BATCH):
            for n, reading in zip(batch, self.network.read([cuts[n] for n in batch]), strict=True):
                for number, place in groups[n]:
                    query, passage = queries[number], asked[number][place]
                    decoder = Decoder(self.network, self.habits, self.advice, query, passage, reading)
                    found[number, place] = decoder.found()
        return [
            assembled(self.name, query, [found[number, place] for place in range(len(asked[number]))])
            for number, query in enumerate(queries)
        ]

    def _passages(self, query: Query) -> Iterator[Passage]:
        """Those in which there is anything to suggest."""
        scheme, owners = self.network.scheme, {owner for owner, _ in self.habits.answered}
        if REVIEW in owners:
            yield passages.of_review(query.review)
        for passage in passages.of_sentences(query.review, self.habits.spaced):
            given = query.label(passage.sentence or 0)
            is_open = any(expected(scheme, kind, given) is not False for kind in self.habits.marked)
            if is_open or (SENTENCE in owners and not given):
                yield passage


def train(name: str, source: str, course: Course, progress: Progress) -> FineTuned:
    scheme, shown = course.scheme, habits(course.scheme, course.lessons)
    examples = [each for lesson in course.lessons for each in passages.examples(scheme, *lesson, shown.spaced)]
    examples = [each for each in examples if each.open or each.label]
    if not examples:
        raise Refusal("The encoder needs finished work to learn from.")
    advised = advice.train(course, progress)
    progress(0, 0, f"Loading {source}, which the first time is a download")
    torch.manual_seed(0)
    network = Network(scheme, source).to(best_device())
    training.fit(network, examples, progress)
    return FineTuned(name, source, network, shown, advised)


def load(data: bytes) -> FineTuned:
    stored = msgspec.msgpack.decode(data, type=_Stored)
    network = Network(stored.scheme, stored.source)
    if network.encoder.identity() != stored.identity:
        raise Refusal(f"The weights of {stored.source} are not those that the model was trained from. Train it again.")
    network.load_state_dict(safetensors.torch.load(stored.weights), strict=False)
    return FineTuned(stored.name, stored.source, network.to(best_device()).eval(), stored.habits, stored.advice)
