"""One run of Algorithm 3: an agent questions a teacher, and is scored after every answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from inquire_ros.bench.active.lander_bank import BankedLander, banked_flights
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.parameters import angle_between
from inquire_ros.tasks.task import Task
from inquire_ros.tasks.teachers import TEACHERS

if TYPE_CHECKING:
    from inquire_ros.learning import Answer, Query

COLUMNS = (
    "parameters/static",
    "linear_system/static",
    "linear_system/changing",
    "lander/static",
    "lander/changing",
    "pizza/static",
    "pizza/changing",
)
COSTS: Mapping[str, float] = {"demonstration": 20, "correction": 15, "preference": 10, "binary": 5}
BUDGET = 200  # where the cost axis ends
CREDIBILITY = 0.9
SEEDS_PER_BANK = 1000  # so that tuning on seeds from 1000 up never meets a reported lander state
BANK_SETS = 3  # for each lander query: one set of N for the agent, and two for the teacher


class Agent(Protocol):
    """What `Learner` and the baselines have in common."""

    @property
    def weights(self) -> NDArray[np.float64]: ...
    @property
    def samples(self) -> NDArray[np.float64]: ...
    def ask(self, features: NDArray[np.float64]) -> Query: ...
    def tell(self, query: Query, answer: Answer) -> object: ...


AgentMaker = Callable[[Task, int], Agent]  # from a task and a seed


@dataclass(frozen=True)
class Sizes:
    """The paper's, but for the bank of lander states, which it drew afresh for every query."""

    candidates: int = 1000
    queries: int = 20
    test_states: int = 10
    lander_states: int = 20


@dataclass(frozen=True)
class Trial:
    """Agents given equal trials meet the same true reward, states and candidates."""

    column: str
    seed: int
    reward_seed: int  # of the true reward and the test states
    teacher: str = "oracle"
    sizes: Sizes = Sizes()

    @property
    def task(self) -> str:
        return self.column.split("/")[0]


@dataclass(frozen=True)
class Step:
    """How the agent stood after `query` queries."""

    query: int
    kind: str  # empty before the first query
    passed: bool
    gain: float  # as the agent predicted it
    distance: float  # line 13
    performance: float  # line 16, the mean over test states
    cap: float  # the distance from the estimate that holds 90% of the agent's samples


def run_trial(trial: Trial, make_agent: AgentMaker, budget: float = np.inf) -> list[Step]:
    """Run until the queries are used up, or until their summed `COSTS` reach the budget."""
    sizes = trial.sizes
    task = _task(trial)
    rng = np.random.default_rng([trial.seed, COLUMNS.index(trial.column)])
    agent_seed, teacher_seed = map(int, rng.integers(2**31, size=2))
    truth = task.true_weights(np.random.default_rng(trial.reward_seed))
    teacher = TEACHERS[trial.teacher](task, truth, teacher_seed, samples=sizes.candidates)
    agent = make_agent(task, agent_seed)
    pools = _test_pools(trial.task, trial.reward_seed, sizes)

    steps = [Step(0, "", False, 0.0, *_score(agent, truth, pools))]
    for number, state in enumerate(_query_states(trial, rng), start=1):
        candidates = task.offer(state, sizes.candidates, rng)[""]
        query = agent.ask(candidates.features)
        answer = teacher.answer(query, candidates, state)
        agent.tell(query, answer)
        scores = _score(agent, truth, pools)
        steps.append(Step(number, query.kind, answer is None, float(query.gain), *scores))
        budget -= COSTS[query.kind]
        if budget <= 0:
            break
    return steps


def banks_needed(trial: Trial) -> set[tuple[int, int]]:
    """The (state, flights) of every bank file that the trial may read."""
    if trial.task != "lander":
        return set()
    sizes = trial.sizes
    states = _query_states(trial, np.random.default_rng(0))
    tests = _lander_test_states(trial.reward_seed, sizes)
    return {(s, BANK_SETS * sizes.candidates) for s in states} | {
        (s, sizes.candidates) for s in tests
    }


def _task(trial: Trial) -> Task:
    if trial.task == "lander":
        return BankedLander(BANK_SETS * trial.sizes.candidates)
    return load_task(trial.task)


def _query_states(trial: Trial, rng: np.random.Generator) -> list[int]:
    """Line 6."""
    sizes, static = trial.sizes, trial.column.endswith("/static")
    if trial.task == "lander":
        bank = _first_lander_state(trial.seed) + np.arange(sizes.lander_states)
        states = bank[[trial.seed % len(bank)]] if static else rng.permutation(bank)
    else:
        states = rng.integers(2**31, size=1 if static else sizes.queries)
    return np.resize(states, sizes.queries).tolist()


def _first_lander_state(seed: int) -> int:
    return seed - seed % SEEDS_PER_BANK


def _lander_test_states(seed: int, sizes: Sizes) -> range:
    first = _first_lander_state(seed) + SEEDS_PER_BANK // 2
    return range(first, first + sizes.test_states)


@lru_cache(maxsize=8)
def _test_pools(name: str, seed: int, sizes: Sizes) -> NDArray[np.float64]:
    """Lines 2-4. Axes: (test state, trajectory, feature)."""
    if name == "lander":
        states = _lander_test_states(seed, sizes)
        return np.array([banked_flights(state, sizes.candidates)[1] for state in states])
    task, rng = load_task(name), np.random.default_rng([seed, len(COLUMNS)])
    drawn = rng.integers(2**31, size=sizes.test_states).tolist()
    return np.array([task.candidates(state, sizes.candidates, rng).features for state in drawn])


def _score(
    agent: Agent, truth: NDArray[np.float64], pools: NDArray[np.float64]
) -> tuple[float, float, float]:
    """The distance, performance and cap of a `Step`."""
    estimate, rewards = agent.weights, pools @ truth
    chosen = rewards[np.arange(len(pools)), (pools @ estimate).argmax(axis=1)]
    performance = (chosen - rewards.min(axis=1)) / np.ptp(rewards, axis=1)
    cap = np.quantile(angle_between(agent.samples, estimate), CREDIBILITY)
    return float(angle_between(estimate, truth)), float(performance.mean()), float(cap)
