import json
import pickle
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
import pytest

from inquire_ros.bench.watching.faults import FAULTS
from inquire_ros.bench.watching.scripted_log import HELD, LYING, REGIONS, SHIRT, scripted_frames
from inquire_ros.watching.control_runs import learn_alpha
from inquire_ros.watching.gridworld import gridworld_model
from inquire_ros.watching.observations import BRIGHT, DARK, Observation, ObservedFrame
from inquire_ros.watching.onion import ACTIONS, STATES, State, onion_model
from inquire_ros.watching.summary import read_summary
from inquire_ros.watching.watcher import Watcher

STANDARD = [("good", "conveyor"), ("blemished", "bin")]
REVERSED = [("good", "bin"), ("blemished", "conveyor")]
MIRRORED = {name: (1 - r, t, 1 - left, b) for name, (left, t, r, b) in REGIONS.items()}


def watch(frames, model=None, resume=None):
    watcher = Watcher(model or onion_model(REGIONS), resume)
    for frame in frames:
        watcher.add(frame)
    return watcher.fit()


def settled(summary):
    """The destinations on which 95% of the posterior agrees, by importance sampling."""
    rng = np.random.default_rng(0)
    rewards = rng.normal(size=(4000, 4))
    rewards *= (np.geomspace(1, 100, 4000) / np.linalg.norm(rewards, axis=1))[:, None]
    log_likelihood = summary.log_likelihood(rewards)
    kept = np.average(
        rewards[:, ::2] > rewards[:, 1::2], 0, np.exp(log_likelihood - log_likelihood.max())
    )
    return [
        (quality, "conveyor" if share > 0.5 else "bin")
        for quality, share in zip(("good", "blemished"), kept, strict=True)
        if abs(share - 0.5) > 0.45
    ]


def decisions(summary, quality, place):
    state = STATES.index(State(quality, True, "inspection"))
    return summary.counts[state, ACTIONS.index(f"to_{place}")]


def with_extra(frames, *extra):
    return (replace(frame, observations=frame.observations + extra) for frame in frames)


@pytest.mark.parametrize("rule", [STANDARD, REVERSED])
@pytest.mark.parametrize("fault", FAULTS)
def test_ten_onions_settle_the_rule(rule, fault):
    frames = list(scripted_frames(rule * 5, fps=60))
    assert settled(watch(FAULTS[fault](frames, np.random.default_rng(0)))) == rule


@pytest.mark.parametrize("rule", [STANDARD, REVERSED])
def test_a_mirrored_cell_needs_only_its_regions(rule):
    frames = scripted_frames(rule * 5, regions=MIRRORED)
    assert settled(watch(frames, onion_model(MIRRORED))) == rule


@pytest.mark.parametrize("cell", [2, 15, 19])
def test_a_second_gripper_parked_in_a_region_does_not_mislead(cell):
    parked = Observation(cell, (0.85, 0.15, 0.0, 0.0))
    assert settled(watch(with_extra(scripted_frames(REVERSED * 5), parked))) == REVERSED


@pytest.mark.parametrize("look", [BRIGHT, DARK])
def test_faces_near_the_gripper_do_not_outvote_the_onion_in_it(look):
    placed = (
        replace(
            f,
            observations=tuple(
                replace(o, x=300, y=200 + 40 * (o.eta == HELD)) for o in f.observations
            ),
        )
        for f in scripted_frames(STANDARD * 5)
    )
    faces = [Observation(look, HELD, x, 90) for x in (250, 300, 350)]
    assert settled(watch(with_extra(placed, *faces))) == STANDARD


def test_episode_marks_and_stamps_since_1970_change_nothing():
    frames = [
        replace(frame, stamp=1.8e9 + 100 * episode + frame.stamp, episode=episode)
        for episode, onion in enumerate(STANDARD * 5)
        for frame in scripted_frames([onion], seed=episode)
    ]
    assert settled(watch(frames)) == STANDARD


@pytest.mark.parametrize("onion", [*STANDARD, *REVERSED])
def test_one_kind_of_onion_never_settles_the_other_nor_swaps_the_labels(onion):
    summary = watch(scripted_frames([onion] * 100, fps=8))
    assert settled(summary) == [onion]
    assert settled(replace(summary, counts=1000 * summary.counts)) == [onion]


def test_one_onion_is_not_enough():
    summary = watch(scripted_frames(REVERSED[:1]))
    assert decisions(summary, "good", "bin") == 1
    assert settled(summary) == []


def test_an_empty_scene_says_nothing():
    assert Watcher(onion_model(REGIONS)).fit() is None
    summary = watch(ObservedFrame(t / 5, ()) for t in range(2000))
    assert not summary.log_likelihood(10 * np.eye(4)).any()


@pytest.mark.parametrize(("blue", "orange"), [(SHIRT, HELD), ((0.85, 0.15, 0, 0), LYING)])
def test_a_bystander_who_walks_the_experts_route_settles_nothing(blue, orange):
    frames = (
        replace(f, observations=(replace(f.observations[0], eta=blue), Observation(DARK, orange)))
        for f in scripted_frames(STANDARD * 50, fps=8)
    )
    assert settled(watch(frames)) == []


def test_a_long_stream_counts_each_onion_once_in_flat_memory():
    watcher, sizes = Watcher(onion_model(REGIONS)), []
    for index, frame in enumerate(scripted_frames(STANDARD * 200, fps=8)):
        watcher.add(frame)
        if index % 300 == 0:
            sizes.append(len(pickle.dumps(watcher)))
    assert max(sizes[len(sizes) // 2 :]) < 1.2 * max(sizes[:8])
    for quality, place in STANDARD:
        assert 185 <= decisions(watcher.fit(), quality, place) <= 200


def test_frames_that_share_one_stamp_do_not_pile_up():
    watcher = Watcher(onion_model(REGIONS))
    for frame in islice(scripted_frames(cycle(STANDARD)), 5000):
        watcher.add(replace(frame, stamp=0.0))
    assert len(pickle.dumps(watcher)) < 100_000


def test_a_refused_frame_or_a_refit_changes_nothing():
    frames = list(scripted_frames(STANDARD * 2))
    watcher = Watcher(onion_model(REGIONS))
    for index, frame in enumerate(frames):
        watcher.add(frame)
        if index % 50 == 0:
            watcher.fit()
            for bad in (Observation(22, HELD), Observation(BRIGHT, (0.5, 0.5))):
                with pytest.raises(ValueError, match=r"symbol 22|needs 4"):
                    watcher.add(ObservedFrame(1e6, (Observation(DARK, HELD), bad)))
    assert watcher.fit().to_record() == watch(frames).to_record()


def test_watching_resumes_from_a_record():
    record = json.loads(json.dumps(watch(scripted_frames(STANDARD[:1] * 5)).to_record()))
    assert (
        settled(watch(scripted_frames(STANDARD[1:] * 5), resume=read_summary(record))) == STANDARD
    )
    with pytest.raises(ValueError, match="another task"):
        Watcher(gridworld_model(), read_summary(record))
    for damage in ({"mdp": "pizza"}, {"counts": [1]}, {"counts": np.full((15, 6), np.nan)}):
        with pytest.raises(ValueError, match="record of what was watched"):
            read_summary(record | damage)


def test_alpha_from_one_experts_control_runs_learns_the_other_expert():
    alpha = json.loads(json.dumps(learn_alpha(scripted_frames(STANDARD * 5), REGIONS)))
    assert alpha["blemished"][1] > 80 > 20 > alpha["good"][1]
    assert sum(alpha["inspection"]) == pytest.approx(100, abs=0.1)
    assert alpha["inspection"][2] + alpha["inspection"][7] > 90
    assert settled(watch(scripted_frames(REVERSED * 5, seed=1), onion_model({}, alpha))) == REVERSED


def test_control_runs_must_show_the_job():
    with pytest.raises(ValueError, match="show no onion being picked"):
        learn_alpha([ObservedFrame(t / 10, (Observation(3, SHIRT),)) for t in range(50)], REGIONS)


@pytest.mark.parametrize(
    ("alpha", "cause"),
    [
        ({"good": [1, 9], "blemished": [9, 1]}, "alpha.blemished must be clearly darker"),
        ({"bin": [1, 2]}, "alpha.bin must list 20"),
        ({"good": [float("nan"), 1]}, "alpha.good must list 2"),
        ({"table": [1]}, "alpha.table is unknown"),
        ([1, 2], "alpha must hold"),
    ],
)
def test_a_wrong_alpha_is_refused_by_key(alpha, cause):
    with pytest.raises(ValueError, match=cause):
        onion_model(REGIONS, alpha)
