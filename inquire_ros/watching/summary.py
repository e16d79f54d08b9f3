"""Everything watched, reduced to one term of the belief's log-likelihood."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inquire_ros.watching.gridworld import gridworld_mdp
from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.onion import onion_mdp
from inquire_ros.watching.plan_table import soft_log_policies

BUILT_IN = {"onion": onion_mdp, "gridworld": gridworld_mdp}
TABLES = ("transitions", "features", "start")

# A step counted from video may be misread, so it can rule nothing out by more than this odds.
MISREAD = 0.1
# Steps read from video share their mistakes with their neighbours, so each counts for less.
VIDEO_STEP_WEIGHT = 0.6
# Perception errs in the same way all shift. Without a ceiling on the evidence, one onion
# misread in a hundred would settle a context that never came up, and no answer could undo it.
MOST_STEPS = 100.0


@dataclass(frozen=True, eq=False)
class Summary:
    """How often (S, A) the subject took each action in each state, as far as that is known."""

    mdp: MDP
    counts: Array
    frames: int = 0
    from_video: bool = False

    def log_likelihood(self, rewards: Array) -> Array:
        """(M,): the log-probability of the counted steps under each reward's (M, d) soft policy."""
        states, actions = np.nonzero(self.counts)
        if not len(states):
            return np.zeros(len(rewards))
        counts = self.counts[states, actions]
        log_policy = soft_log_policies(self.mdp, rewards)[actions, states]
        if self.from_video:
            counts = VIDEO_STEP_WEIGHT * counts
            log_policy = np.log(np.exp(np.maximum(log_policy, -30)) + MISREAD)
        return min(1.0, MOST_STEPS / counts.sum()) * counts @ log_policy

    def is_about(self, mdp: MDP) -> bool:
        return all(np.array_equal(getattr(mdp, key), getattr(self.mdp, key)) for key in TABLES)

    def to_record(self) -> dict[str, Any]:
        """Plain JSON. A built-in MDP goes by its name, and any other is written out."""
        mdp: Any = self.mdp.name
        if mdp not in BUILT_IN:
            mdp = {key: getattr(self.mdp, key).tolist() for key in TABLES}
            mdp["discount"] = self.mdp.discount
        return {
            "mdp": mdp,
            "counts": self.counts.tolist(),
            "frames": self.frames,
            "from_video": self.from_video,
        }


def read_summary(record: dict[str, Any]) -> Summary:
    """The inverse of `Summary.to_record`."""
    try:
        given = record["mdp"]
        if isinstance(given, str):
            mdp = BUILT_IN[given]()
        else:
            transitions, features, start = (np.array(given[key], dtype=float) for key in TABLES)
            mdp = MDP(transitions, features, start, given["discount"])
        counts = np.array(record["counts"], dtype=float).reshape(mdp.n_states, mdp.n_actions)
        summary = Summary(mdp, counts, int(record["frames"]), bool(record["from_video"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the record of what was watched is damaged ({error!r})") from None
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise ValueError("the record of what was watched has counts below 0 or not finite")
    return summary
