"""The sorter without ROS: on scripted onions, and then on the rendered cell."""

import math
from dataclasses import replace
from itertools import groupby, pairwise

import pytest

from inquire_ros.cell.mock_cell import HEIGHT, REGIONS, WIDTH, MockCell
from inquire_ros.cell.motion import largest_gap
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.routes import LEGS
from inquire_ros.cell.sight import view_of
from inquire_ros.cell.simulation.controller import Command, Knot
from inquire_ros.cell.sorter import Sorter
from inquire_ros.cell.waypoints import load_waypoints
from inquire_ros.paths import config_path
from inquire_ros.watching.observations import BRIGHT, DARK, Observation, ObservedFrame

STANDARD = {"good": "conveyor", "blemished": "bin"}
REVERSED = {"good": "bin", "blemished": "conveyor"}


class DirectDriver:
    """Hands commands straight to a cell's simulated controllers."""

    def __init__(self, cell):
        self.cell, self.motions, self.holds, self.deaf = cell, [], [], set()

    def move(self, motion):
        self.motions.append(motion)
        self.send("arm", [Knot(p.time, p.positions, p.velocities) for p in motion.points])

    def grip(self, position):
        self.send("gripper", [Knot(self.cell.profile.gripper.seconds, [position])])

    def hold(self, point, fingers):
        self.holds.append((point, fingers))
        if point:
            self.send("arm", [Knot(point.time, point.positions, point.velocities)])

    def send(self, name, knots):
        part = getattr(self.cell, name)
        if name not in self.deaf:
            part.submit(Command(part.joint_names, knots), self.cell.time)

    def busy(self):
        return False

    def missing(self):
        return ""


class Bench:
    def __init__(self, onions=(), arm="ur5e", rule=STANDARD, stroke=0.3):
        profile = load_profile(arm)
        profile = replace(profile, speed=0.5, gripper=replace(profile.gripper, seconds=stroke))
        self.cell = MockCell(profile, onions)
        self.driver = DirectDriver(self.cell)
        self.sorter = Sorter(profile, self.cell.waypoints, self.driver)
        self.sorter.senses.regions, self.sorter.senses.rule = REGIONS, rule
        self.silent, self.extra, self.visited = set(), (), []
        self.step()

    def step(self):
        cell, sorter = self.cell, self.sorter
        cell.run_until(cell.time + 0.05)
        sorter.watch(cell.time)
        if "joints" not in self.silent:
            sorter.senses.hear_joints(cell.time, *cell.joint_state())
        if "camera" not in self.silent:
            frame = ObservedFrame(cell.time, (*cell.observe(cell.time).observations, *self.extra))
            sorter.see(view_of(frame, WIDTH, HEIGHT, cell.time))
        sorter.advance(cell.time)
        self.visited.append(cell.place())

    def enable(self):
        self.sorter.enable(self.cell.time)
        return self

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.step()

    def until(self, condition):
        while not condition():
            assert self.cell.time < 200, (self.sorter.step, self.sorter.reason)
            self.step()

    def until_moving(self):
        self.until(lambda: abs(self.cell.arm.velocities).max() > 0.5)

    @property
    def stops(self):
        return [name for name, _ in groupby(filter(None, self.visited))]

    @property
    def legs(self):
        name = {pose: name for name, pose in self.cell.waypoints.items()}
        stops = [name[pose] for motion in self.driver.motions for pose in motion.poses[1:]]
        return set(map(frozenset, pairwise(["home", *stops])))


@pytest.mark.parametrize(("arm", "rule"), [("ur5e", STANDARD), ("fr3", REVERSED)])
def test_each_onion_goes_where_the_rule_says_along_the_documented_legs(arm, rule):
    onions = ["good", "blemished", "blemished", "good", "good"]
    bench = Bench(onions, arm, rule).enable()
    bench.until(lambda: bench.sorter.routine.onions == len(onions))
    assert bench.cell.placed == [(onion, rule[onion]) for onion in onions]
    assert (bench.cell.arm.refused, bench.cell.arm.exceeded) == (0, 0)
    assert bench.legs <= set(map(frozenset, LEGS))


def test_nothing_moves_before_enabling_or_on_an_unsettled_rule():
    bench = Bench(["good"], rule=None)
    bench.sorter.stop("disabled on request")
    bench.run(2)
    bench.enable().run(5)
    assert bench.driver.motions == bench.driver.holds == []
    assert bench.sorter.reason == "the rule is unsettled"
    bench.sorter.senses.rule = STANDARD
    bench.until(lambda: bench.cell.placed == [("good", "conveyor")])


def test_an_onion_in_hand_when_the_rule_is_undone_goes_to_the_safe_place():
    bench = Bench(["good", "good"]).enable()
    bench.until(lambda: bench.cell.held)
    bench.sorter.senses.rule = None
    bench.run(20)
    assert bench.cell.placed == [("good", "safe")]
    assert bench.cell.place() == "home"


@pytest.mark.parametrize(("rule", "place"), [(None, "safe"), (REVERSED, "bin")])
def test_an_onion_is_let_go_only_where_the_latest_rule_sends_it(rule, place):
    bench = Bench(["good"]).enable()
    bench.until(lambda: bench.sorter.step == "placing at conveyor")
    bench.sorter.senses.rule = rule
    bench.until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("good", place)]
    assert bench.legs <= set(map(frozenset, LEGS))


@pytest.mark.parametrize(
    "blob",
    [
        lambda t: Observation(BRIGHT, (0.15, 0, 0.6, 0.25), 400.0, 360.0, 1500.0),
        lambda t: Observation(BRIGHT, (0.15, 0, 0.25, 0.6), 120.0, 360.0, 300.0),
        lambda t: Observation(BRIGHT, (0.15, 0, 0.6, 0.25), 200 * t % 250, 360.0, 1500.0),
        lambda t: Observation(BRIGHT, (0.15, 0, 0.6, 0.25)),
        lambda t: Observation(10, (0.8, 0.2, 0, 0), 120.0, 360.0, 4000.0),
    ],
    ids=["elsewhere", "a passer-by's patch", "rolling past", "no position", "a gripper"],
)
def test_it_picks_only_an_onion_at_rest_on_the_pick_spot(blob):
    bench = Bench().enable()
    for _ in range(100):
        bench.extra = [blob(bench.cell.time)]
        bench.step()
    assert bench.stops == ["home", "conveyor_approach"]


def test_other_onions_in_the_inspection_region_do_not_decide():
    bench = Bench(["good"]).enable()
    bench.extra = [Observation(DARK, (0.15, 0, 0.6, 0.25), 370.0, 30.0, 4000.0)]
    bench.until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("good", "conveyor")]


def test_a_larger_bright_blob_beside_the_gripper_does_not_hide_a_blemish():
    bench = Bench(["blemished"]).enable()
    bench.extra = [Observation(BRIGHT, (0.8, 0, 0.1, 0.1), 360.0, 150.0, 2500.0)]
    bench.until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("blemished", "safe")]


def test_a_kept_onion_is_not_picked_again_while_the_belt_stands():
    bench = Bench(["good"]).enable()
    bench.until(lambda: bench.cell.held)
    bench.extra = [Observation(BRIGHT, (0.15, 0, 0.6, 0.25), 121.0, 360.0, 1500.0)]
    bench.run(20)
    assert bench.stops.count("conveyor") == 2
    assert bench.sorter.reason == "the kept onion has not left"


def test_a_belt_that_is_quicker_than_the_gripper_does_not_stall_the_sorter():
    bench = Bench(["good", "good"], stroke=3.0).enable()
    bench.until(lambda: len(bench.cell.placed) == 2)
    assert bench.cell.placed == [("good", "conveyor")] * 2


def test_an_empty_grasp_is_retried_and_three_in_a_row_stop_the_arm():
    bench = Bench(["blemished", "good"]).enable()
    bench.cell.misses = 2
    bench.until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("blemished", "bin")]
    bench.cell.misses = 3
    bench.until(lambda: not bench.sorter.enabled)
    assert "3 empty grasps" in bench.sorter.reason
    assert bench.stops.count("inspection") == 1


@pytest.mark.parametrize("showing", [0.0, 0.6], ids=["hidden", "partly hidden"])
@pytest.mark.parametrize(("clears", "place"), [(True, "bin"), (False, "safe")])
def test_an_unclear_onion_is_looked_at_again_and_then_set_aside(showing, clears, place):
    bench = Bench(["good", "blemished"]).enable()
    bench.until(lambda: bench.cell.placed)
    bench.cell.showing = showing
    bench.until(lambda: bench.sorter.reason == "looking again")
    bench.run(0.2)
    bench.cell.showing = 1.0 if clears else showing
    bench.until(lambda: len(bench.cell.placed) == 2)
    assert bench.cell.placed[1] == ("blemished", place)
    assert bench.stops.count("inspection") == 3


def test_the_first_onion_is_not_judged_by_a_sliver_of_it():
    bench = Bench(["good"]).enable()
    bench.cell.showing = 0.3
    bench.until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("good", "safe")]


def nan_joints(bench):
    state = bench.cell.joint_state
    bench.cell.joint_state = lambda: (state()[0], [math.nan] * 7, [])


CAUSES = {
    "disabled on request": lambda b: b.sorter.stop("disabled on request"),
    "stale joint states": lambda b: b.silent.add("joints"),
    "stale joint": nan_joints,
    "stale camera": lambda b: b.silent.add("camera"),
    "no calibration": lambda b: setattr(b.sorter.senses, "regions", {}),
    "missed deadline: the arm": lambda b: b.cell.halt(),
    "missed deadline: the gripper": lambda b: b.driver.deaf.add("gripper"),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_each_cause_holds_the_arm_until_it_is_enabled_again(cause):
    bench = Bench(["good", "good"]).enable()
    bench.until_moving()
    CAUSES[cause](bench)
    bench.until(lambda: not bench.sorter.enabled)
    assert cause in bench.sorter.reason
    assert len(bench.driver.holds) == 1

    sent = len(bench.driver.motions)
    bench.silent, bench.driver.deaf, bench.sorter.senses.regions = set(), set(), REGIONS
    vars(bench.cell).pop("joint_state", None)
    bench.run(5)
    assert len(bench.driver.motions) == sent
    assert not bench.cell.arm.velocities.any()
    bench.enable().until(lambda: bench.cell.placed)
    assert bench.cell.placed == [("good", "conveyor")]


def test_a_stop_at_any_moment_breaks_no_limit_and_loses_no_onion():
    for steps in range(3, 190, 11):
        bench = Bench(["blemished"]).enable()
        bench.run(steps * 0.05)
        bench.sorter.stop("disabled on request")
        bench.run(0.5)
        bench.enable().until(lambda cell=bench.cell: cell.placed)
        assert bench.cell.placed == [("blemished", "bin")], steps
        assert (bench.cell.arm.refused, bench.cell.arm.exceeded) == (0, 0), steps


def test_a_gap_in_the_news_stops_the_arm_even_if_the_news_resumes_first():
    bench = Bench(["good"]).enable()
    bench.until_moving()
    bench.cell.run_until(bench.cell.time + 10)
    bench.step()
    assert not bench.sorter.enabled
    assert "stale" in bench.sorter.reason


def test_a_sorter_that_was_suspended_does_not_pull_the_arm_back_to_where_it_last_saw_it():
    bench = Bench().enable()
    bench.until(lambda: bench.sorter.step == "waiting")
    bench.driver.send("arm", [Knot(5.0, bench.cell.waypoints["safe"])])
    bench.cell.run_until(bench.cell.time + 10)
    bench.run(1)
    assert not bench.sorter.enabled
    assert bench.cell.place() == "safe"


def test_a_waiting_arm_that_is_moved_by_something_else_stops():
    bench = Bench().enable()
    bench.until(lambda: bench.sorter.step == "waiting")
    bench.driver.send("arm", [Knot(1.0, bench.cell.waypoints["bin"])])
    bench.until(lambda: not bench.sorter.enabled)
    assert "something else moved the arm" in bench.sorter.reason


def test_an_arm_that_is_moved_before_the_rule_settles_does_not_start():
    bench = Bench(["good"], rule=None).enable()
    bench.run(1)
    bench.driver.send("arm", [Knot(1.0, bench.cell.waypoints["bin"])])
    bench.run(2)
    bench.sorter.senses.rule = STANDARD
    bench.run(1)
    assert not bench.driver.motions
    assert "something else moved the arm" in bench.sorter.reason
    bench.enable().until(lambda: bench.cell.placed)


def test_an_arm_that_is_enabled_while_it_comes_to_rest_has_not_been_pushed():
    bench = Bench(rule=None)
    bench.driver.send("arm", [Knot(1.0, bench.cell.waypoints["bin"])])
    bench.run(0.2)
    bench.enable().run(2)
    assert bench.sorter.enabled


def test_an_arm_left_in_the_bin_leaves_through_its_approach():
    bench = Bench()
    bench.driver.send("arm", [Knot(0.01, bench.cell.waypoints["bin"])])
    bench.run(0.2)
    bench.enable().until(lambda: bench.sorter.step == "waiting")
    assert bench.stops[-4:] == ["bin", "bin_approach", "home", "conveyor_approach"]


def test_enabling_is_refused_with_the_cause():
    bench = Bench()
    bench.silent.add("camera")
    bench.run(2)
    with pytest.raises(ValueError, match="stale camera"):
        bench.enable()
    bench.silent.clear()
    bench.driver.send("arm", [Knot(0.01, [0, 0, 3.2, 0, 0, 0])])
    bench.run(0.2)
    with pytest.raises(ValueError, match=r"elbow_joint at 3\.2000, outside"):
        bench.enable()
    assert not bench.sorter.enabled


def test_options_are_acted_out_only_when_enabled_and_touch_nothing():
    bench = Bench(["good"], rule=None)
    options = [("to the bin", "bin"), ("to the conveyor", "conveyor")]
    with pytest.raises(ValueError, match="only while it is enabled"):
        bench.sorter.show(options)
    bench.enable().sorter.show(options)
    bench.run(20)
    shown = [name for name in bench.stops if name not in ("home", "inspection_approach")]
    assert shown == ["inspection", "bin_approach", "inspection", "conveyor_approach"]
    assert largest_gap(bench.cell.arm.positions, bench.cell.waypoints["conveyor_approach"]) == 0
    assert list(bench.cell.waiting) == ["good"]


def test_it_sorts_the_rendered_cell_from_pixels():
    from inquire_ros.cell.simulation.world import World
    from inquire_ros.vision.calibration import load_calibration
    from inquire_ros.vision.detector import Detector

    world = World(seed=3, expert="reversed")
    world.load(for_arm=8)
    calibration = load_calibration(config_path("sim", "calibration.yaml"))
    waypoints = load_waypoints(config_path("sim", "waypoints.yaml"), world.profile)
    sorter, detector = Sorter(world.profile, waypoints, DirectDriver(world)), Detector(calibration)
    sorter.senses.regions, sorter.senses.rule = calibration.regions, REVERSED
    while world.tally.onions < 8 and world.time < 50:
        for part in (world.arm, world.gripper):
            sorter.senses.hear_joints(world.time, part.joint_names, part.positions, part.velocities)
        sorter.see(view_of(detector.observe(world.draw(), world.time), WIDTH, HEIGHT, world.time))
        sorter.enable(world.time)
        sorter.advance(world.time)
        world.step()
    world.close()
    assert world.tally.sorted_correctly == 8
    assert not any((world.arm.refused, world.arm.exceeded, world.gripper.exceeded))
