import cv2
import numpy as np
import pytest

from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detector
from inquire_ros.vision.fitting import Example, fit_calibration
from inquire_ros.watching.observations import BRIGHT, DARK

GRIPPER, GOOD, BLEMISHED = (0.5, 0.35), (0.2, 0.75), (0.8, 0.75)


def other_cell(seed=0, light=1.0, blemish=(75, 45, 70), size=(640, 480)):
    """A green gripper and red onions, with a small blemish that is far from black."""
    rgb = np.full((480, 640, 3), 140, np.uint8)
    cv2.rectangle(rgb, (270, 120), (369, 219), (40, 170, 70), cv2.FILLED)
    cv2.circle(rgb, (128, 360), 42, (215, 85, 90), cv2.FILLED)
    cv2.circle(rgb, (512, 360), 36, (215, 85, 90), cv2.FILLED)
    cv2.circle(rgb, (512, 360), 11, blemish, cv2.FILLED)
    shaded = rgb * light * np.linspace(1.05, 0.9, 480)[:, None, None]
    noisy = shaded + np.random.default_rng(seed).normal(0, 3, rgb.shape)
    return cv2.resize(np.clip(noisy, 0, 255).astype(np.uint8), size)


def observe(calibration, rgb):
    return Detector(calibration).observe(rgb, 0).observations


@pytest.mark.parametrize("size", [(640, 480), (1280, 960)])
def test_three_clicks_fit_a_cell_that_the_defaults_cannot_see(size):
    assert not observe(Calibration(), other_cell())
    example = Example(other_cell(size=size), [GRIPPER], [GOOD], [BLEMISHED])
    fitted = fit_calibration(Calibration(), [example])
    assert fitted.gripper_area == pytest.approx(10_000, rel=0.03)
    for light in (0.85, 1.1):
        seen = observe(fitted, other_cell(seed=1, light=light))
        assert [each.symbol for each in seen] == [7, BRIGHT, DARK]
        assert seen[0].eta[0] == pytest.approx(0.85, abs=0.01)


def test_what_is_not_shown_stays_as_it_was():
    base = Calibration(dark_luma=44)
    fitted = fit_calibration(base, [Example(other_cell(), gripper=[GRIPPER])])
    assert (fitted.onion_colour, fitted.dark_luma) == (base.onion_colour, 44)
    assert fitted.gripper_colour != base.gripper_colour
    assert fit_calibration(base, []) == base


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ({"gripper": [(0.05, 0.05)]}, "is grey"),
        ({"gripper": [(1.5, 0.5)]}, "outside the picture"),
        ({"gripper": [(float("nan"), 0.5)]}, "outside the picture"),
        ({"gripper": [GOOD], "good": [GOOD]}, "same hue"),
        ({"good": [(0.84, 0.75)], "blemished": [GOOD]}, "no darker"),
        ({"good": [GOOD], "blemished": [GRIPPER]}, "No blob"),
    ],
)
def test_a_wrong_click_is_explained(points, cause):
    with pytest.raises(ValueError, match=cause):
        fit_calibration(Calibration(), [Example(other_cell(), **points)])
