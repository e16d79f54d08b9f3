"""What the camera sees, measured from pixels with no help from the package's own detector."""

import os
import subprocess
import sys
from contextlib import closing
from itertools import combinations, islice

import cv2
import numpy as np
import pytest

from inquire_ros.cell.simulation.conveyor import Onion
from inquire_ros.cell.simulation.layout import LOOKS, PLACES
from inquire_ros.cell.simulation.onion_skin import BLEMISHED_SKINS, SKINS
from inquire_ros.cell.simulation.scene import Scene
from inquire_ros.cell.simulation.video import expert_frames, idle_frames, regions
from inquire_ros.paths import config_path
from inquire_ros.vision.calibration import load_calibration


def crop(frame, box):
    left, top, right, bottom = (np.array(box) * (640, 480, 640, 480)).astype(int)
    return frame[top:bottom, left:right]


def blue(frame):
    """The gripper's blue, which is purer than the shirt's."""
    return cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV), (105, 225, 50), (120, 255, 255)) > 0


@pytest.mark.parametrize("look", LOOKS)
def test_sizes_and_blemishes_suit_the_supplement_at_every_place(look):
    with closing(Scene(LOOKS[look])) as scene:
        scene.pose_arm(np.zeros(6))
        scene.open_fingers("expert", 0.09)
        for name, box in regions(look).items():
            place = np.array(PLACES[name])
            scene.pose_expert(place)
            scene.show_onions([])
            empty = scene.draw()
            assert 2800 < blue(crop(empty, box)).sum() < 5200
            for skin in SKINS:
                scene.show_onions([Onion(skin, False, place)])
                frame = scene.draw()
                changed = cv2.absdiff(crop(frame, box), crop(empty, box)).any(axis=2)
                onion = crop(frame, box)[changed]
                dark = np.mean(onion @ (0.2126, 0.7152, 0.0722) < 30)
                assert len(onion) > 500
                assert 0.15 <= dark <= 0.4 if skin in BLEMISHED_SKINS else dark == 0


@pytest.mark.parametrize("look", LOOKS)
def test_the_regions_are_apart_and_centred_in_different_grid_cells(look):
    boxes = regions(look).values()
    assert len({(int((b[0] + b[2]) * 2.5), int((b[1] + b[3]) * 2)) for b in boxes}) == 3
    assert all(a[2] < b[0] or b[2] < a[0] for a, b in combinations(boxes, 2))


def test_the_calibration_file_holds_the_default_regions():
    assert load_calibration(config_path("sim", "calibration.yaml")).regions == regions()


def test_occlusion_hides_the_gripper_for_that_share_of_frames():
    hidden = [blue(frame).sum() < 500 for _, frame in expert_frames(0, 15, occlusion=0.3, fps=5)]
    assert np.mean(hidden) == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize("look", LOOKS)
def test_an_empty_scene_stands_still_and_the_parked_gripper_is_out_of_sight(look):
    (_, first), (_, second) = idle_frames(0, 2, bystanders=False, look=look, fps=1)
    np.testing.assert_array_equal(first, second)
    assert not blue(first).any()


def test_bystanders_move():
    (_, first), (_, second) = idle_frames(0, 2, fps=1)
    assert (first != second).any()


def test_a_seed_fixes_the_video():
    def last_frame(seed):
        return list(islice(expert_frames(seed, 2, fps=2), 10))[-1][1]

    np.testing.assert_array_equal(last_frame(1), last_frame(1))
    assert (last_frame(1) != last_frame(2)).any()


def test_a_missing_driver_gets_one_message_that_names_the_packages(tmp_path):
    program = (
        "from inquire_ros.cell.simulation.video import expert_frames\n"
        "try: next(expert_frames(0, 1))\n"
        "except OSError as error: print(error)"
    )
    environment = {**os.environ, "__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    environment.pop("MUJOCO_GL", None)
    result = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True
    )
    assert "apt install libegl1" in result.stdout
    assert (result.stdout.count("\n"), result.returncode) == (1, 0)
