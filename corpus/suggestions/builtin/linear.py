"""Logistic regression over named features, drawn towards starting weights instead of towards zero.

So one model serves from the first review, when it is all starting weights, to the thousandth. It is plain data, and
applying it needs no library.
"""

from array import array
from collections.abc import Mapping, Sequence
from math import exp
from typing import Any

Features = list[str]
Weights = dict[str, float]


def score(weights: Weights, features: Features) -> float:
    return sum(filter(None, map(weights.get, features)))


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(-30, log_odds)))


class Examples:
    """Keeps each feature as a number, since the strings of a large corpus would fill memory."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.columns, self.ends = array("i"), array("i", [0])
        self.answers: list[bool] = []
        self.importance: list[float] = []

    def add(self, features: Features, answer: bool, importance: float = 1.0) -> None:
        names = self.names
        self.columns.extend([names.setdefault(name, len(names)) for name in features])
        self.ends.append(len(self.columns))
        self.answers.append(answer)
        self.importance.append(importance)

    def fit(self, start: Mapping[str, float], penalty: float = 2.5, answers: Sequence[bool] | None = None) -> Weights:
        """Minimises the log loss plus `penalty` / 2 times the squared distance from the starting weights."""
        if not self.answers:
            return dict(start)
        import numpy as np
        from scipy.optimize import minimize
        from scipy.sparse import csr_matrix
        from scipy.special import expit
        from threadpoolctl import threadpool_limits

        rows = csr_matrix((np.ones(len(self.columns)), self.columns, self.ends))
        truth, importance = np.array(answers or self.answers, dtype=float), np.array(self.importance)
        centre = np.array([start.get(name, 0.0) for name in self.names])

        def loss(weights: Any) -> tuple[float, Any]:
            scores, distance = rows @ weights, weights - centre
            value = importance @ (np.logaddexp(0, scores) - truth * scores) + penalty / 2 * distance @ distance
            return value, rows.T @ (importance * (expit(scores) - truth)) + penalty * distance

        # On vectors this short, further threads only spin.
        with threadpool_limits(1, "blas"):
            found = minimize(loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-5}).x
        weights = {**start, **dict(zip(self.names, found.round(2).tolist(), strict=True))}
        return {name: weight for name, weight in weights.items() if weight}
