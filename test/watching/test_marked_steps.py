import json
from dataclasses import replace

import numpy as np
import pytest

from inquire_ros.bench.watching.trials import gridworld_trial
from inquire_ros.learning import Learner
from inquire_ros.tasks.confounding import confounded_symbols, frame_of, random_confounders
from inquire_ros.watching.gridworld import gridworld_mdp, gridworld_model
from inquire_ros.watching.log import log_line
from inquire_ros.watching.observations import Observation, ObservedFrame
from inquire_ros.watching.own_mdp import learn_reward
from inquire_ros.watching.summary import read_summary

# A corridor of five cells with a reward at each end. Actions are left and right.
CORRIDOR = {
    "transitions": np.eye(5)[np.clip(np.arange(5)[:, None] + (-1, 1), 0, 4)],
    "features": np.eye(5)[:, [0, 4]],
    "alpha": 1 + 20 * np.eye(5),
}


def learn_corner(frames):
    mdp = gridworld_mdp()
    return learn_reward(mdp.transitions, mdp.features, gridworld_model().alpha, frames)


def walks_to_the_right(frames_a_step=1):
    bystander = Observation(0, (0.2, 0.8))
    for episode in range(6):
        for index, cell in enumerate(np.repeat([1, 2, 3, 4, 4, 4], frames_a_step).tolist()):
            seen = (Observation(cell, (0.9, 0.1)), bystander, bystander)
            yield ObservedFrame(10 * episode + index / frames_a_step, seen, episode)


@pytest.mark.parametrize("confounders", [0, 1, 9, 19])
@pytest.mark.parametrize("seed", range(3))
def test_the_corner_is_found_among_any_number_of_confounders(seed, confounders):
    trial = gridworld_trial(seed, 10, confounders)
    assert learn_corner(trial.frames).weights.argmax() == trial.weights.argmax()


def test_episode_marks_are_optional_and_long_logs_add_up():
    trial = gridworld_trial(3, 120, 9)
    short, long = (
        learn_corner(replace(frame, episode=None) for frame in trial.frames[:count])
        for count in (100, 1200)
    )
    assert short.weights.argmax() == long.weights.argmax() == trial.weights.argmax()
    assert long.summary.counts.sum() > 5 * short.summary.counts.sum()


@pytest.mark.parametrize("seed", range(4))
def test_confounders_alone_say_nothing(seed):
    rng = np.random.default_rng(seed)
    others = random_confounders(3, 4, rng)
    frames = (
        frame_of(t, t // 10, *confounded_symbols(others.mean(axis=0), others, 20, rng))
        for t in range(600)
    )
    assert not learn_corner(frames).weights.any()


def test_own_mdp_from_a_log_goes_on_to_asking(tmp_path):
    path = tmp_path / "walks.jsonl"
    path.write_text("\n".join(map(log_line, walks_to_the_right())))
    learned = learn_reward(**CORRIDOR, log=path)
    assert learned.policy[1:, 1].all()

    learner = Learner(2, scale=[1, 1])
    learner.set_watched(read_summary(json.loads(json.dumps(learned.summary.to_record()))))
    assert np.mean(learner.samples[:, 1] > learner.samples[:, 0]) > 0.95


def test_own_mdp_from_a_stream():
    learned = learn_reward(**CORRIDOR, log=walks_to_the_right(10), step_seconds=1)
    assert learned.summary.counts[1:4].tolist() == [[0, 6]] * 3
    assert learned.policy[1:, 1].all()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"transitions": np.ones((5, 2, 5))}, r"transitions\[0, 0\] is no distribution"),
        ({"transitions": np.eye(5)}, "transitions must have shape"),
        ({"features": np.ones((4, 2))}, "features must have shape"),
        ({"features": np.full((5, 2), np.nan)}, "features must be finite"),
        ({"features": [[1], [1, 2]]}, "features must be a rectangular"),
        ({"alpha": np.eye(5)}, "alpha must be finite and above 0"),
        ({"alpha": np.ones((5, 3))}, "symbol 3 is unknown"),
        ({"confounder_alpha": np.ones((2, 5))}, "eta has 2 entries and needs 3"),
        ({"start": np.ones(5)}, "start is no distribution"),
        ({"discount": 1}, "discount must lie"),
        ({"step_seconds": 0}, "step_seconds must be"),
        ({"log": []}, "no frames"),
    ],
)
def test_a_wrong_mdp_is_refused_with_its_cause(wrong, cause):
    with pytest.raises(ValueError, match=cause):
        learn_reward(**{**CORRIDOR, "log": walks_to_the_right(), **wrong})
