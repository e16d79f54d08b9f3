"""Posing the MuJoCo model: the arm, the people and the onions."""

from collections.abc import Sequence

import numpy as np

from inquire_ros.cell.simulation import mjcf
from inquire_ros.cell.simulation.conveyor import Onion
from inquire_ros.cell.simulation.graphics import Camera, load_mujoco
from inquire_ros.cell.simulation.layout import Look
from inquire_ros.cell.simulation.onion_skin import SKINS, paint_skin

_AWAY = (0.0, 0.0, -50.0)


class Scene:
    """The model and its camera. Whatever has not been placed is out of sight."""

    def __init__(self, look: Look) -> None:
        self._mujoco = mujoco = load_mujoco()
        self._model = model = mujoco.MjModel.from_xml_string(mjcf.cell_mjcf(look))
        model.tex_data[:] = np.concatenate([paint_skin(skin).ravel() for skin in SKINS])
        self._data = mujoco.MjData(model)
        self._data.mocap_pos[:] = _AWAY
        self._look = look
        self._camera: Camera | None = None
        self._arm = [model.joint(name).qposadr[0] for name in mjcf.ARM_JOINTS]
        # Onions keep their painted side to the camera, so a blemish always shows in full.
        self._facing_camera = np.empty(4)
        right, up, forward = look.axes()
        mujoco.mju_mat2Quat(self._facing_camera, np.column_stack([right, forward, up]).ravel())

    def place(self, body: str, at: np.ndarray | None, turn: np.ndarray | None = None) -> None:
        """Put a movable body at a position, or out of sight, turned by a quaternion."""
        index = self._model.body(body).mocapid[0]
        self._data.mocap_pos[index] = _AWAY if at is None else at
        if turn is not None:
            self._data.mocap_quat[index] = turn

    def pose_arm(self, joints: np.ndarray) -> np.ndarray:
        """Set the six joints, and return the point between the fingers."""
        self._data.qpos[self._arm] = joints
        self._mujoco.mj_kinematics(self._model, self._data)
        return self._data.body("tool").xpos.copy()

    def open_fingers(self, gripper: str, opening: float) -> None:
        for finger in range(2):
            self._data.joint(f"{gripper}_finger{finger}").qpos = opening / 2

    def pose_expert(self, tool: np.ndarray | None) -> None:
        """Stand the expert behind the belt with a hand on the gripper, or send them away."""
        self.place("expert_gripper", tool)
        if tool is None:
            for body in ("expert", "upper_arm", "forearm"):
                self.place(body, None)
            return
        feet = np.array([0.06 + 0.3 * tool[0], 0.55 + 0.25 * max(tool[1], 0.0), 0.0])
        shoulder, hand = feet + mjcf.SHOULDER, np.add(tool, (0, 0, mjcf.GRIPPER_TOP + 0.02))
        reach = hand - shoulder
        outwards = np.cross(reach, (0.5, 0.3, -1.0))
        bend = np.sqrt(max(mjcf.LIMB**2 - reach @ reach / 4, 0.0))
        elbow = shoulder + reach / 2 - bend * outwards / np.linalg.norm(outwards)
        self.place("expert", feet)
        for limb, start, end in (("upper_arm", shoulder, elbow), ("forearm", elbow, hand)):
            turn = np.empty(4)
            self._mujoco.mju_quatZ2Vec(turn, end - start)
            self.place(limb, start, turn)

    def show_onions(self, onions: Sequence[Onion]) -> None:
        for index in range(mjcf.ONION_BODIES):
            self.place(f"onion{index}", None)
        for index, onion in enumerate(onions[: mjcf.ONION_BODIES]):
            self.place(f"onion{index}", onion.position, self._facing_camera)
            self._model.geom(f"onion{index}").matid = onion.skin

    def run_belt(self, travelled: float) -> None:
        self.place("slats", np.array([-(travelled % mjcf.SLAT_PITCH), 0.0, 0.0]))

    def draw(self) -> np.ndarray:
        if self._camera is None:
            self._camera = Camera(self._model, self._look)
        self._mujoco.mj_kinematics(self._model, self._data)
        self._mujoco.mj_camlight(self._model, self._data)
        return self._camera.draw(self._data)

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()
            self._camera = None
