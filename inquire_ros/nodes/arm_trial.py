"""The real sorter, in a process of its own, driving the mock arm: for tests and benchmarks."""

import numpy as np

from inquire_ros.cell.mock_cell import MockCell, write_mock_files
from inquire_ros.cell.profile import load_profile
from inquire_ros.nodes.arm_mock import MockArm
from inquire_ros.nodes.harness import Graph


class Trial:
    """`interface` is "topic" or "action". Other keywords are the sorter's parameters."""

    def __init__(
        self,
        graph: Graph,
        interface: str,
        arm: str = "ur5e",
        *,
        settled: bool = True,
        joint_rate: float = 50.0,
        **parameters: float,
    ) -> None:
        self.graph = graph
        files = write_mock_files(graph.folder, arm, topics=interface == "topic")
        self.cell = MockCell(load_profile(files["arm"]))
        self.mock = MockArm(graph.node, self.cell, joint_rate)
        self.mock.announce(settled)
        self._parameters = {**files, **parameters}
        self.start()

    def start(self) -> None:
        self.process = self.graph.start("sorter", **self._parameters)

    def enable(self) -> None:
        self.mock.held.clear()
        self.graph.until(lambda: self.mock.enable().success)

    def guide_to(self, waypoint: str, offset: float = 0.0) -> None:
        """Push the arm to a waypoint, or to `offset` rad beside it in every joint."""
        pose = [position + offset for position in self.cell.waypoints[waypoint]]
        self.mock.push(pose, seconds=0.2)
        self.graph.until(lambda: np.allclose(self.cell.arm.positions, pose))
        # The sorter samples an idle arm, and must have seen it here before it is enabled.
        arrived = self.cell.time
        self.graph.until(lambda: self.cell.time > arrived + 0.25)

    def set_moving(self) -> None:
        """Enable the arm far from every waypoint, and wait until it is under way."""
        self.guide_to("home", offset=1.2)
        self.enable()
        self.graph.until(lambda: self.cell.arm.velocities.any())
