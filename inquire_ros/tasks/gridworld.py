"""The gridworld as something to ask about, and how its policies are scored and drawn."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inquire_ros.tasks.task import Candidates, Task
from inquire_ros.watching.gridworld import CELLS, FEATURE_NAMES, MOVES, SIDE, gridworld_mdp
from inquire_ros.watching.planning import greedy_policy, inverse_learning_error, policy_values

ARROWS = "^v<>"


class Gridworld(Task):
    """A trajectory is the corner that it goes to and stays in."""

    name = "gridworld"
    feature_names = FEATURE_NAMES
    scale = (1.0, 1.0, 1.0, 1.0)
    pool_size = len(FEATURE_NAMES)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> tuple[str, ...]:
        """All four corners, whatever the count: there are no others."""
        return FEATURE_NAMES

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        if trajectory not in FEATURE_NAMES:
            raise ValueError(f"A corner is one of {', '.join(FEATURE_NAMES)}, not {trajectory!r}.")
        return np.eye(len(FEATURE_NAMES))[FEATURE_NAMES.index(trajectory)]

    def offer(self, state: int, count: int, rng: np.random.Generator) -> dict[str, Candidates]:
        return self.fixed_contexts()

    def fixed_contexts(self) -> dict[str, Candidates]:
        labels = tuple(f"Go to the {name.replace('_', ' ')} corner" for name in FEATURE_NAMES)
        return {"corner": Candidates(FEATURE_NAMES, np.eye(len(FEATURE_NAMES)), labels)}

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """B.1.1: one corner, chosen at random, is worth 1."""
        return self.features(0, FEATURE_NAMES[rng.integers(len(FEATURE_NAMES))])


def true_weights(seed: int) -> NDArray[np.float64]:
    """The reward of the expert in the gridworld with this seed."""
    return Gridworld().true_weights(np.random.default_rng(seed))


def ile(true_weights: ArrayLike, weights: ArrayLike) -> float:
    """The inverse learning error of acting greedily on `weights`."""
    return inverse_learning_error(gridworld_mdp(), np.asarray(true_weights), np.asarray(weights))


def draw_policies(true_weights: ArrayLike, weights: ArrayLike) -> str:
    """The two greedy policies side by side, as text. A star marks the best corner."""
    true, learned = (_arrows(np.asarray(w)) for w in (true_weights, weights))
    rows = [("True policy", "Learned policy"), *zip(true, learned, strict=True)]
    return "\n".join(f"  {left:<16}{right}" for left, right in rows)


def save_policies(true_weights: ArrayLike, weights: ArrayLike, path: Path | str) -> None:
    """The two greedy policies as arrows, over what each is worth under the true reward."""
    from matplotlib.figure import Figure

    mdp, truth = gridworld_mdp(), np.asarray(true_weights)
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    titles = ("True policy", f"Learned policy (ILE {ile(truth, weights):.2f})")
    for axes, title, shown in zip(figure.subplots(1, 2), titles, (truth, weights), strict=True):
        policy = greedy_policy(mdp, np.asarray(shown))
        values = policy_values(mdp, policy, truth).reshape(SIDE, SIDE)
        image = axes.imshow(values, cmap="Blues", vmin=0, vmax=1 / (1 - mdp.discount), alpha=0.7)
        states, actions = np.nonzero(policy)
        (rows, columns), (down, across) = CELLS[states].T, 0.4 * MOVES[actions].T
        axes.quiver(columns, rows, across, down, angles="xy", scale_units="xy", scale=1)
        axes.set(title=title, xticks=[], yticks=[])
    figure.colorbar(image, label="True value")
    figure.savefig(path, dpi=110)


def _arrows(weights: NDArray[np.float64]) -> list[str]:
    mdp = gridworld_mdp()
    marks = np.array(list(ARROWS))[greedy_policy(mdp, weights).argmax(axis=1)]
    marks[(mdp.features[:, 0] @ weights).argmax()] = "*"
    return [" ".join(row) for row in marks.reshape(SIDE, SIDE)]
