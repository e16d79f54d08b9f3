"""The whole cell, one camera frame at a time, and its own count of what was sorted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inquire_ros.cell.profile import Joint, load_profile
from inquire_ros.cell.simulation.bystanders import PasserBy, blue_shirt_position
from inquire_ros.cell.simulation.controller import Controller
from inquire_ros.cell.simulation.conveyor import Conveyor, Onion
from inquire_ros.cell.simulation.expert import Expert
from inquire_ros.cell.simulation.layout import GRIPPER_OPEN, ONION_RADIUS, find_look
from inquire_ros.cell.simulation.onion_skin import BLEMISHED_SKINS, SOUND_SKINS
from inquire_ros.cell.simulation.scene import Scene
from inquire_ros.cell.waypoints import load_waypoints
from inquire_ros.paths import config_path

FPS = 10
MAX_ONIONS = 10_000
SLIPS = 0.04
_CONTROL_RATE = 500  # Hz
_TICKS_PER_STEP = 10  # onions and people move once in so many control ticks
_FINGER_SPEED = 1.5  # m/s
_SQUEEZED = 2 * ONION_RADIUS - 0.002
_SKINS = {"good": SOUND_SKINS, "blemished": BLEMISHED_SKINS}
_CRATE = [Onion(skin, False, np.array([x, -0.32, 0.75])) for skin, x in ((8, 0.24), (2, 0.48))]


@dataclass
class Tally:
    """`onions` counts all that the arm has put down, whether correctly, aside or wrongly."""

    watched: int = 0
    onions: int = 0
    sorted_correctly: int = 0
    set_aside: int = 0


class World:
    """The simulated cell. `bystanders=False` leaves out the other people and the other onions."""

    def __init__(
        self,
        seed: int,
        expert: str = "standard",
        look: str = "default",
        *,
        fps: float = FPS,
        occlusion: float = 0.0,
        bystanders: bool = True,
        slips: float = SLIPS,
    ) -> None:
        if seed < 0:
            raise ValueError(f"The seed must not be negative, but is {seed}.")
        if not 1 <= fps <= 120:
            raise ValueError(f"The frame rate must be from 1 to 120 a second, not {fps}.")
        seeds = np.random.SeedSequence(seed).spawn(4)
        self._onion_rng, belt, pace, people = map(np.random.default_rng, seeds)
        self.conveyor = Conveyor(belt, slips)
        self.expert = Expert(expert, self.conveyor, pace)
        self._passer_by = PasserBy(people, occlusion, find_look(look).camera)
        self._bystanders, self._phase = bystanders, people.uniform(0, 2 * np.pi)

        # Time starts one frame in, since a zero stamp means "now" or "no clock yet" in ROS.
        self._fps, self._frames = fps, 1
        self._steps = math.ceil(_CONTROL_RATE / _TICKS_PER_STEP / fps)
        tick = 1 / (fps * self._steps * _TICKS_PER_STEP)
        self.profile = profile = load_profile("sim")
        home = load_waypoints(config_path("sim", "waypoints.yaml"), profile)["home"]
        self.arm = Controller(profile.joints, home, tick)
        fingers = Joint(profile.gripper.joint, 0.0, GRIPPER_OPEN, _FINGER_SPEED, math.inf)
        self.gripper = Controller([fingers], [GRIPPER_OPEN], tick)

        self.tally = Tally()
        self._for_expert = self._for_arm = 0
        self._scene = Scene(find_look(look))
        self.tool = self._scene.pose_arm(self.arm.positions)

    @property
    def time(self) -> float:
        return self._frames / self._fps

    @property
    def expert_working(self) -> bool:
        return self.tally.watched < self._for_expert

    @property
    def unfinished(self) -> int:
        return self._for_expert + self._for_arm - self.tally.watched - self.tally.onions

    @property
    def in_motion(self) -> bool:
        """Whether anything but the bystanders would move in the next frame."""
        commanded = self.arm.is_moving(self.time) or self.gripper.is_moving(self.time)
        return self.expert_working or self.conveyor.moving or commanded

    def load(
        self, for_expert: int = 0, for_arm: int = 0, qualities: Sequence[str] | None = None
    ) -> None:
        """Queue onions. Their qualities repeat `qualities`, or are half of each in random order."""
        if not (min(for_expert, for_arm) >= 0 and for_expert + for_arm <= MAX_ONIONS):
            raise ValueError(f"The cell takes from 0 to {MAX_ONIONS} onions at a time.")
        if qualities is not None and (not qualities or set(qualities) - set(_SKINS)):
            raise ValueError(f"Qualities must be a list of good and blemished, not {qualities!r}.")
        if for_expert and self.tally.onions < self._for_arm:
            raise ValueError("The expert cannot start while onions are waiting for the arm.")
        rng = self._onion_rng
        for count, is_for_arm in ((for_expert, False), (for_arm, True)):
            batch = np.resize(qualities or rng.permutation(list(_SKINS)), count)
            if qualities is None:
                rng.shuffle(batch)
            self.conveyor.load(Onion(int(rng.choice(_SKINS[kind])), is_for_arm) for kind in batch)
        self._for_expert += for_expert
        self._for_arm += for_arm

    def step(self) -> None:
        """Advance to the next frame."""
        ticks, seconds = self._steps * _TICKS_PER_STEP, 1 / (self._fps * self._steps)
        each_step = slice(_TICKS_PER_STEP - 1, None, _TICKS_PER_STEP)
        poses = self.arm.advance(self.time, ticks)[each_step]
        openings = self.gripper.advance(self.time, ticks)[each_step, 0]
        for pose, opening in zip(poses, openings, strict=True):
            self.tool = self._scene.pose_arm(pose)
            if self.expert_working:
                self.expert.step(seconds)
                finished = self.conveyor.step(seconds, self.expert.tool, self.expert.opening)
            else:
                finished = self.conveyor.step(seconds, self.tool, opening)
            for onion in finished:
                self._count(onion)
        held = self.conveyor.held
        if held is not None and held.for_arm and openings[-1] < _SQUEEZED:
            self.gripper.obstruct([_SQUEEZED])
        self._frames += 1

    def _count(self, onion: Onion) -> None:
        if not onion.for_arm:
            self.tally.watched += 1
            return
        self.tally.onions += 1
        self.tally.set_aside += onion.destination == "safe"
        self.tally.sorted_correctly += onion.destination == self.expert.rule[onion.quality]

    def draw(self) -> np.ndarray:
        """What the camera sees now: RGB, (480, 640, 3) uint8."""
        scene, expert = self._scene, self.expert
        scene.pose_expert(expert.tool if self.expert_working else None)
        scene.open_fingers("expert", expert.opening)
        scene.open_fingers("arm", self.gripper.positions[0])
        scene.run_belt(self.conveyor.travelled)
        scene.show_onions(self.conveyor.onions + (_CRATE if self._bystanders else []))
        if self._bystanders:
            work = expert.tool if self.expert_working else np.zeros(3)
            scene.place("blue_shirt", blue_shirt_position(self.time, self._phase))
            scene.place("passer_by", self._passer_by.position(self.time, work))
        return scene.draw()

    def close(self) -> None:
        self._scene.close()
