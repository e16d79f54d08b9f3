import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from inquire_ros.cell.motion import plan_hold, plan_motion
from inquire_ros.cell.profile import ArmProfile, Controller, Gripper, Joint
from inquire_ros.cell.senses import Senses
from inquire_ros.cell.simulation.controller import Command, Knot
from inquire_ros.cell.simulation.controller import Controller as SimulatedController

GRIPPER = Gripper("trajectory", "gripper", "finger", 0.04, 0.0)
QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def arm(*joints, speed=1.0):
    return ArmProfile("test", joints, Controller("arm"), GRIPPER, speed)


@st.composite
def journeys(draw):
    """A random arm and poses for it, which often repeat, nearly repeat or lie on a limit."""
    joints = []
    for number in range(draw(st.integers(1, 7))):
        lower = draw(st.floats(-7, 3))
        rates = draw(st.floats(0.05, 10)), draw(st.floats(0.05, 100))
        joints.append(Joint(f"joint_{number}", lower, lower + draw(st.floats(0.01, 10)), *rates))
    share = st.floats(0, 1) | st.sampled_from([0.0, 0.5, 0.5 + 1e-9, 1.0])
    poses = [
        tuple(min(j.upper, j.lower + draw(share) * (j.upper - j.lower)) for j in joints)
        for _ in range(draw(st.integers(2, 5)))
    ]
    return arm(*joints, speed=draw(st.floats(0.01, 1))), poses


def spline(start, velocity, points):
    """What the controller follows, with times rounded to a message's nanoseconds."""
    return CubicHermiteSpline(
        [0.0, *(round(point.time, 9) for point in points)],
        [start, *(point.positions for point in points)],
        [velocity, *(point.velocities for point in points)],
    )


def assert_within_limits(curve, joints, speed):
    inside = np.linspace(1e-9, 1 - 1e-9, 21)
    times = (curve.x[:-1, None] + np.diff(curve.x)[:, None] * inside).ravel()
    lower, upper, velocity, acceleration = np.array(
        [(j.lower, j.upper, j.velocity, j.acceleration) for j in joints]
    ).T
    assert np.all((curve(times) >= lower - 1e-9) & (curve(times) <= upper + 1e-9))
    assert np.all(np.abs(curve(times, 1)) <= speed * velocity * (1 + 1e-6))
    assert np.all(np.abs(curve(times, 2)) <= speed * acceleration * (1 + 1e-4) + 1e-6)


@QUICK
@given(journeys(), st.randoms(use_true_random=False))
def test_no_nan_no_broken_limit_and_rising_times_in_any_joint_order(journey, random):
    profile, (start, *through) = journey
    reported = [*zip(profile.joint_names, start, strict=True), ("another_robot", 9.0)]
    random.shuffle(reported)
    senses = Senses(profile)
    senses.hear_joints(0.0, *zip(*reported, strict=True))
    assert senses.arm.positions == start

    points = plan_motion(profile, senses.arm.positions, through).points

    assert np.isfinite([[p.time, *p.positions, *p.velocities] for p in points]).all()
    assert np.all(np.diff([0, *(round(p.time * 1e9) for p in points)]) > 0)
    assert points[-1].positions == through[-1]
    assert not any(points[-1].velocities)
    assert set(through) <= {p.positions for p in points}
    assert_within_limits(spline(start, np.zeros(len(start)), points), profile.joints, profile.speed)


@QUICK
@given(journeys(), st.floats(0, 1))
def test_a_hold_at_any_moment_brakes_within_the_limits(journey, moment):
    profile, (start, *through) = journey
    motion = plan_motion(profile, start, through)
    curve = spline(start, np.zeros(len(start)), motion.points)
    here, velocity = (tuple(curve(moment * motion.duration, order)) for order in (0, 1))

    hold = plan_hold(profile.joints, here, velocity, 0.0, motion)

    assert hold.time > 0
    assert not any(hold.velocities)
    if hold.velocities:
        assert_within_limits(spline(here, velocity, [hold]), profile.joints, 1.0)
    else:
        assert hold.positions == here
        assert np.all(np.abs(velocity) <= [1e-3 * joint.acceleration for joint in profile.joints])


@pytest.mark.parametrize(
    ("distance", "speed", "seconds"),
    [(3.0, 1.0, 3.5), (0.125, 1.0, 0.5), (3.0, 0.5, 6.5)],
    ids=["cruises", "too short to cruise", "half speed"],
)
def test_a_leg_takes_the_textbook_time(distance, speed, seconds):
    profile = arm(Joint("a", -5, 5, velocity=1.0, acceleration=2.0), speed=speed)
    assert plan_motion(profile, (0.0,), [(distance,)]).duration == pytest.approx(seconds, abs=3e-3)


def test_a_hold_from_an_old_measurement_neither_turns_back_nor_passes_the_waypoint():
    profile = arm(Joint("a", -5, 5, velocity=1.0, acceleration=2.0))
    motion = plan_motion(profile, (0.0,), [(3.0,)])
    assert plan_hold(profile.joints, (1.0,), (1.0,), 0.5, motion).positions == (1.75,)
    assert plan_hold(profile.joints, (2.5,), (1.0,), 0.5, motion).positions == (3.0,)


@pytest.mark.parametrize("age", [0.2, 0.5, 1.0])
def test_a_hold_from_an_old_measurement_never_swings_past_the_waypoint(age):
    profile = arm(Joint("a", -5, 5, velocity=3.0, acceleration=14.0))
    motion = plan_motion(profile, (0.0,), [(3.0,)])
    curve = spline((0.0,), (0.0,), motion.points)
    for now in np.arange(age, motion.duration, 0.05):
        measured = (tuple(curve(now - age, order)) for order in (0, 1))
        hold = plan_hold(profile.joints, *measured, age, motion)
        controller = SimulatedController(profile.joints, curve(now), tick=0.002)
        controller.velocities = curve(now, 1)
        controller.submit(Command(["a"], [Knot(hold.time, hold.positions, hold.velocities)]), 0.0)
        assert controller.advance(0.0, 1500).max() <= 3.0 + 1e-9


@pytest.mark.parametrize("bad", [5.1, float("nan")])
def test_a_pose_outside_the_limits_is_refused(bad):
    with pytest.raises(ValueError, match="outside its limits"):
        plan_motion(arm(Joint("a", -5, 5, 1, 1)), (0.0,), [(bad,)])
