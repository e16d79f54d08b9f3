import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import BPoly

from inquire_ros.cell.profile import Joint
from inquire_ros.cell.simulation.controller import Command, Controller, Knot

NAMES = ("a", "b")
TICK = 0.002
REST = (0.0, 0.0)


def make_controller():
    return Controller([Joint(name, -1.0, 1.0, 1.5, 6.0) for name in NAMES], REST, TICK)


def run(*knots, names=NAMES, stamp=0.0, seconds=3.0):
    controller = make_controller()
    controller.submit(Command(names, knots, stamp), 10.0)
    return controller, controller.advance(10.0, round(seconds / TICK))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 4))
def test_lines_cubics_and_quintics_match_scipy(seed, order, count):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.1, 0.7, count))
    states = rng.uniform(-1, 1, (count, order, 2))
    states[-1, 1:2] = 0
    expected = BPoly.from_derivatives([0, *times], [np.zeros((order, 2)), *states])
    ticks = int(times[-1] / TICK) - 1

    knots = [Knot(time, *state) for time, state in zip(times, states, strict=True)]
    controller, path = run(*knots, seconds=ticks * TICK)

    np.testing.assert_allclose(path, expected(TICK * np.arange(1, ticks + 1)), atol=1e-9)
    np.testing.assert_allclose(controller.velocities, expected(TICK * ticks, 1), atol=1e-8)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Command(["a"], [Knot(1, [0.1])]), "exactly the joints"),
        (Command(["a", "c"], [Knot(1, [0.1, 0.1])]), "exactly the joints"),
        (Command([], []), "exactly the joints"),
        (Command(NAMES, []), "no points"),
        (Command(NAMES, [Knot(1, [0.1, 0.1], [0, 1e-6])]), "last velocity"),
        (Command(NAMES, [Knot(1, [0.1, 0.1])], stamp=8.9), "in the past"),
        (Command(NAMES, [Knot(1, [0.1, 0.1]), Knot(1, [0.2, 0.2])]), "strictly increase"),
        (Command(NAMES, [Knot(1, [], [0, 0])]), "one value for each"),
        (Command(NAMES, [Knot(1, [0.1, 0.1], [0])]), "one value for each"),
        (Command(NAMES, [Knot(1, [0.1, 0.1], [0, 0], [0, 0, 0])]), "one value for each"),
        (Command(NAMES, [Knot(1, [0.1, 0.1], effort=[1, 1])]), "efforts"),
    ],
)
def test_a_refused_command_is_counted_and_the_motion_carries_on(command, cause):
    controller = make_controller()
    controller.submit(Command(NAMES, [Knot(1, [0.5, -0.5], REST)]), 10.0)
    controller.submit(command, 10.0)
    controller.advance(10.0, 600)
    assert (controller.refused, controller.exceeded) == (1, 0)
    assert cause in controller.last_fault
    assert controller.positions.tolist() == [0.5, -0.5]


def test_joints_may_come_in_any_order():
    controller, _ = run(Knot(1, [0.2, 0.4], REST), names=("b", "a"))
    assert controller.positions.tolist() == [0.4, 0.2]


@pytest.mark.parametrize(("stamp", "arrives"), [(0.0, 1.0), (11.0, 2.0), (9.8, 0.8)])
def test_times_count_from_the_stamp(stamp, arrives):
    controller, path = run(Knot(1, [0.3, 0], REST), stamp=stamp)
    assert controller.refused == 0
    assert path[round(arrives / 2 / TICK) - 1, 0] == pytest.approx(0.15)


def test_a_motion_exactly_at_its_limits_is_not_counted():
    # From rest to rest over d in T, a cubic peaks at 1.5 d / T and 6 d / T^2.
    controller, _ = run(Knot(1, [1.0, -1.0], REST))
    assert controller.exceeded == 0


@pytest.mark.parametrize(
    ("knots", "limit"),
    [
        ([Knot(2, [0, 1.01], REST)], "position"),
        ([Knot(1.2, [0, 0.95], [0, 0.8]), Knot(2.4, [0, 0.95], REST)], "position"),
        ([Knot(1, [0, -0.9], REST), Knot(2.7, [0, 0.9], REST)], "velocity"),
        ([Knot(0.3, [0, 0.1], REST)], "acceleration"),
        ([Knot(2, [0, 0.2])], "acceleration"),
    ],
)
def test_each_limit_is_caught_even_between_points(knots, limit):
    controller, _ = run(*knots)
    assert (controller.refused, controller.exceeded) == (0, 1)
    assert controller.last_fault == f"The {limit} limit was exceeded by b."


def test_a_point_at_time_zero_is_a_jump():
    controller, _ = run(Knot(0, [0.1, 0], REST))
    assert controller.exceeded == 2


def test_nan_is_counted_and_moves_nothing():
    controller, path = run(Knot(1, [np.nan, 0.5], REST))
    assert (controller.refused, controller.exceeded) == (0, 1)
    assert not path.any()


def test_a_new_command_takes_over_from_the_present_position_and_velocity():
    controller, _ = run(Knot(2, [1.0, 0], REST), seconds=1.0)
    assert controller.velocities[0] == pytest.approx(0.75)
    controller.submit(Command(NAMES, [Knot(0.2, [0.575, 0], REST)]), 11.0)
    controller.advance(11.0, 500)
    assert (controller.positions[0], controller.exceeded) == (0.575, 0)
