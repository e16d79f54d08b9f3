"""The settings of a run: a launch argument `name:=`, or an option `--name` of `inquire run`."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Setting:
    """`default` is text as a user would type it. Empty text stands for "not given"."""

    name: str
    default: str
    help: str
    kind: type = str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 2**31 - 1

    def read(self, text: str) -> Any:
        if self.kind is not str and not text:
            return None if not self.default else self.read(self.default)
        if self.kind is bool:
            if text.lower() not in ("true", "false"):
                raise ValueError(f"{self.name} must be true or false, not {text!r}.")
            return text.lower() == "true"
        if self.kind is str:
            if self.choices and text != self.default and text not in self.choices:
                raise ValueError(f"{self.name} is {text!r}. Choose from {', '.join(self.choices)}.")
            return text
        try:
            number = self.kind(text)
        except ValueError:
            number = None
        if number is None or not self.low <= number <= self.high:
            what = "a whole number" if self.kind is int else "a number"
            raise ValueError(
                f"{self.name} must be {what} from {self.low} to {self.high}, not {text!r}."
            )
        return number


COMMON = (
    Setting("seed", "0", "seed of the random numbers", int),
    Setting("journal", "", "the journal to keep; it is resumed if it exists"),
    Setting("learn", "true", "false uses the journal's rule and leaves it unchanged", bool),
    Setting("record", "", "write an MCAP bag of the run here"),
    Setting("namespace", "", "the namespace of every node"),
    Setting("params_file", "", "a parameter file, read after config/nodes.yaml"),
    Setting("use_sim_time", "", "follow /clock (default: in a simulation or a replay)", bool),
    Setting("network", "", "let other hosts see the nodes (default: only in a real cell)", bool),
)
CONSOLE = (
    Setting("host", "", "the address that the console listens on (default: loopback)"),
    Setting("port", "", "the console's port; 0 takes any free one", int, high=65535),
)
TEACHERS = ("person", "simulated")
EXPERT = Setting(
    "expert", "standard", "the simulated expert's rule", choices=("standard", "reversed")
)
CALIBRATION = Setting("calibration", "", "the cell's calibration file")

CELL = (
    EXPERT,
    Setting("watch", "10", "onions to watch the simulated expert sort", int, high=1000),
    Setting("questions", "5", "the most questions to ask", int, high=1000),
    Setting("onions", "20", "onions for the simulated arm to sort", int, high=10_000),
    Setting("look", "", "the simulated cell's camera, layout and lighting"),
    Setting("teacher", "", "who answers (default: a person, in a real cell)", choices=TEACHERS),
    Setting("sim", "true", "false drives a real arm from a real camera", bool),
    Setting("arm", "", "the real arm: ur5e, fr3, or a profile file"),
    Setting("waypoints", "", "the real arm's taught poses"),
    Setting("speed", "", "the arm's speed, as a fraction of its limits", float, low=0.01, high=1),
    CALIBRATION,
    Setting("camera", "", "the real camera's image topic"),
    *CONSOLE,
)
GRIDWORLD = (
    Setting("watch", "10", "trajectories to watch", int, high=1000),
    Setting("questions", "5", "the most questions to ask", int, high=1000),
    Setting("picture", "", "draw the true and the learned policy in this PNG file"),
)
TEACH = (
    Setting("task", "onion", "a task's name, module:name, a CSV file, or external"),
    Setting("features", "", "the names of an external task's features, between commas"),
    Setting("teacher", "person", "who answers", choices=TEACHERS),
    Setting("questions", "20", "the most questions to ask a simulated teacher", int, high=1000),
    EXPERT,
    *CONSOLE,
)
REPLAY = (
    Setting("bag", "", "the recording to learn from"),
    Setting("topic", "", "its camera topic, if it has several"),
    CALIBRATION,
    Setting(
        "rate", "1", "how many times faster than recorded to play it", float, low=0.01, high=1000
    ),
)
