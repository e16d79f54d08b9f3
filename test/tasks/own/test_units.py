import numpy as np

from inquire_ros.tasks.own import Task
from inquire_ros.tasks.own.units import feature_spread, teacher_weights


class Reach(Task):
    feature_names = ("length", "seconds")

    def __init__(self, per_metre):
        self.units = np.array([per_metre, 1.0])

    def sample(self, state, count, rng):
        return rng.random((count, 2))

    def features(self, state, trajectory):
        return trajectory * self.units


def drawn(task):
    rng = np.random.default_rng(0)
    return teacher_weights(task, feature_spread(task, rng), rng)


def test_the_simulated_teacher_wants_the_same_in_metres_and_in_millimetres():
    metres, millimetres = drawn(Reach(1)), drawn(Reach(1000))
    assert np.isclose(metres[0] / metres[1], 1000 * millimetres[0] / millimetres[1])


def test_a_tasks_own_true_weights_are_in_its_own_units():
    class Opinionated(Reach):
        def true_weights(self, rng):
            return np.array([3.0, 4.0])

    np.testing.assert_allclose(drawn(Opinionated(1000)), [0.6, 0.8])
