import io

import gymnasium
import numpy as np
from PIL import Image

from inquire_ros.console.gallery import picture
from inquire_ros.console.scenes import Scene, Setting
from inquire_ros.tasks.own import GymTask


class Walk(gymnasium.Env):
    """Changes its one observation array in place, as some environments do."""

    action_space = gymnasium.spaces.Discrete(2)
    observation_space = gymnasium.spaces.Box(0, 9, (1,))
    render_mode = "rgb_array"

    def reset(self, seed=None):
        self.place = np.zeros(1, np.float32)
        return self.place, {}

    def step(self, action):
        self.place += action
        return self.place, 0, bool(self.place[0] >= 3), False, {}

    def render(self):
        return np.full((8, 8, 3), 80 * self.place[0], np.uint8)


def test_an_environment_is_measured_until_it_ends_and_shown_as_a_film():
    task = GymTask(Walk(), lambda seen, done: {"sum": np.sum(seen), "steps": len(done)}, hold=2)
    assert task.features(0, [0, 1, 1, 1]).tolist() == [0 + 0 + 0 + 1 + 2 + 3, 5]

    offered = task.candidates(0, 5, np.random.default_rng(0))
    assert offered.trajectories == task.sample(0, 5, np.random.default_rng(0))
    row = next(i for i, moves in enumerate(offered.trajectories) if sum(moves) > 1)
    film = Image.open(io.BytesIO(picture(Scene(task), Setting(0, "", offered), row)))
    first = film.convert("L").getpixel((4, 4))
    film.seek(film.n_frames - 1)
    assert first < 10 and film.convert("L").getpixel((4, 4)) > 230
