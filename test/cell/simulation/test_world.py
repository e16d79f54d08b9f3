import numpy as np
import pytest

from inquire_ros.cell.simulation.controller import Command, Knot
from inquire_ros.cell.simulation.layout import PLACES
from inquire_ros.cell.simulation.world import Tally, World
from inquire_ros.cell.waypoints import load_waypoints
from inquire_ros.paths import config_path


def settle(world):
    world.step()
    while world.in_motion:
        world.step()


def move(world, *names, nudge=0.0):
    waypoints = load_waypoints(config_path("sim", "waypoints.yaml"), world.profile)
    for name in names:
        pose = np.add(waypoints[name], (nudge, 0, 0, 0, 0, 0))
        world.arm.submit(Command(world.arm.joint_names, [Knot(1.6, pose, [0] * 6)]), world.time)
        settle(world)


def fingers(world, opening):
    world.gripper.submit(Command(["sim_gripper"], [Knot(0.2, [opening])]), world.time)
    settle(world)
    return world.gripper.positions[0]


def loaded(expert="standard", quality="good", slips=0.0):
    world = World(0, expert, slips=slips)
    world.load(for_arm=2, qualities=[quality])
    settle(world)
    return world


def test_the_waypoints_put_the_fingers_at_their_places():
    world = World(0)
    for name, place in PLACES.items():
        move(world, name)
        np.testing.assert_allclose(world.tool, place, atol=1e-3)


@pytest.mark.parametrize(
    ("expert", "quality", "place", "correct", "aside"),
    [
        ("standard", "good", "conveyor", 1, 0),
        ("standard", "good", "bin", 0, 0),
        ("standard", "blemished", "bin", 1, 0),
        ("standard", "blemished", "conveyor", 0, 0),
        ("reversed", "good", "bin", 1, 0),
        ("reversed", "blemished", "bin", 0, 0),
        ("standard", "blemished", "safe", 0, 1),
        ("standard", "blemished", "home", 0, 0),
    ],
)
def test_an_onion_counts_by_where_it_lands(expert, quality, place, correct, aside):
    world = loaded(expert, quality)
    move(world, "conveyor")
    assert fingers(world, 0.0) == pytest.approx(0.09, abs=0.005)
    move(world, "inspection", place)
    assert world.tally.onions == 0
    fingers(world, 0.13)
    move(world, "conveyor_approach")
    assert world.tally == Tally(onions=1, sorted_correctly=correct, set_aside=aside)
    assert world.arm.exceeded + world.gripper.exceeded == 0
    np.testing.assert_allclose(world.conveyor.presented.position, PLACES["conveyor"], atol=1e-9)


def test_fingers_that_close_beside_the_onion_or_arrive_closed_hold_nothing():
    world = loaded()
    move(world, "conveyor", nudge=0.06)
    assert fingers(world, 0.0) == 0.0
    move(world, "conveyor", "bin")
    fingers(world, 0.13)
    assert world.tally == Tally()


def test_a_share_of_grasps_come_up_empty_and_leave_the_onion():
    world = loaded(slips=0.3)
    move(world, "conveyor")
    empty = [(fingers(world, 0.0), fingers(world, 0.13))[0] == 0.0 for _ in range(200)]
    assert np.mean(empty) == pytest.approx(0.3, abs=0.1)
    assert world.tally == Tally()


@pytest.mark.parametrize(("expert", "binned"), [("standard", "blemished"), ("reversed", "good")])
def test_the_expert_follows_the_rule_at_an_uneven_pace_while_the_arm_stays_still(expert, binned):
    world = World(3, expert)
    world.load(for_expert=10)
    home, first_seen = world.tool, {}
    while world.expert_working:
        world.step()
        if world.conveyor.held:
            first_seen.setdefault(world.conveyor.held, world.time)
    assert sum(onion.quality == "good" for onion in first_seen) == 5
    for onion in first_seen:
        assert onion.destination == ("bin" if onion.quality == binned else "conveyor")
    assert np.ptp(np.diff(list(first_seen.values()))) > 0.5
    assert world.tally == Tally(watched=10)
    np.testing.assert_array_equal(world.tool, home)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"expert": "lazy"}, "standard, reversed"),
        ({"look": "dark"}, "moved_camera"),
        ({"fps": float("nan")}, "frame rate"),
        ({"occlusion": 0.9}, "Occlusion"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        World(**{"seed": 0, **arguments})


@pytest.mark.parametrize(
    "arguments", [{"for_arm": -1}, {"for_arm": 10**9}, {"for_expert": 1}, {"qualities": "good"}]
)
def test_a_bad_load_changes_nothing(arguments):
    world = loaded()
    with pytest.raises(ValueError):
        world.load(**arguments)
    assert world.unfinished == 2
