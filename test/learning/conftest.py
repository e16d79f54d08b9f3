"""A small exact teacher and a stand-alone kind of evidence, so that no other package is needed."""

from dataclasses import dataclass

import numpy as np
import pytest


def _answer(query, truth, own=None):
    own = query.features if own is None else own
    shown = query.features[query.options] @ truth
    if query.kind == "preference":
        return int(shown.argmax())
    if query.kind == "binary":
        return bool(shown[0] >= np.quantile(own @ truth, 0.75))
    best = own[(own @ truth).argmax()]
    return best if query.kind == "demonstration" or best @ truth > shown[0] + 1e-12 else None


@dataclass
class Choices:
    """Counts of Boltzmann choices between features 0 and 1, and between 2 and 3."""

    counts: list
    calls: int = 0

    def log_likelihood(self, rewards):
        self.calls += 1
        pairs = rewards.reshape(-1, 2, 2)
        logs = pairs - np.logaddexp(pairs[..., :1], pairs[..., 1:])
        return logs.reshape(-1, 4) @ np.array(self.counts[:4], dtype=float)

    def to_record(self):
        return {"counts": self.counts}

    @classmethod
    def read(cls, record):
        return cls(record["counts"])


@pytest.fixture(scope="session")
def answer():
    return _answer


@pytest.fixture(scope="session")
def choices():
    return Choices


@pytest.fixture(scope="session")
def teach():
    def run(learner, truth, count, rng, units=1.0, offset=0.0, candidates=200):
        """Ask about fresh normal candidates; `truth` is in units of their spread."""
        queries = []
        for _ in range(count):
            rows, own = rng.normal(size=(2, candidates, len(truth))) * units + offset
            queries.append(learner.ask(rows))
            learner.tell(queries[-1], _answer(queries[-1], truth / units, own))
        return queries

    return run
