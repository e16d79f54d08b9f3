import numpy as np
import pytest

from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.onion import destinations, expert_weights


def test_the_experts_sort_in_opposite_ways():
    assert destinations(expert_weights("standard")) == {"good": "conveyor", "blemished": "bin"}
    assert destinations(expert_weights("reversed")) == {"good": "bin", "blemished": "conveyor"}
    with pytest.raises(ValueError, match="standard or reversed"):
        expert_weights("lazy")


def test_each_candidate_fires_the_feature_that_names_it():
    task = load_task("onion")
    fired = [
        (task.feature_names[row.argmax()], f"{quality}_to_{place}")
        for quality, candidates in task.offer(0, 1000, np.random.default_rng(0)).items()
        for place, row in zip(candidates.trajectories, candidates.features, strict=True)
    ]
    assert fired == [(name, name) for name in task.feature_names]
