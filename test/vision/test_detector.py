import cv2
import numpy as np
import pytest
from scipy.stats import norm

from inquire_ros.vision.blemish import luma
from inquire_ros.vision.blobs import MAX_BLOBS
from inquire_ros.vision.calibration import Calibration, Colour
from inquire_ros.vision.detector import Detector, gripper_eta
from inquire_ros.vision.sketch import BLEMISH, GRIPPER, ONION, TABLE, sketch_cell
from inquire_ros.watching.observations import BRIGHT, DARK


def scene(*discs, background=TABLE):
    rgb = np.full((480, 640, 3), background, np.uint8)
    for x, y, radius, colour in discs:
        cv2.circle(rgb, (x, y), radius, colour, cv2.FILLED, cv2.LINE_AA)
    return rgb


def observe(rgb, **settings):
    return Detector(Calibration(**settings)).observe(rgb, 0.0).observations


def symbols(rgb, **settings):
    return [seen.symbol for seen in observe(rgb, **settings)]


@pytest.mark.parametrize(
    ("rgb", "by_hand"),
    [
        ((110, 0, 0), 23.386),
        ((0, 100, 0), 71.52),
        ((0, 0, 255), 18.411),
        ((255, 255, 255), 255.0),
        ((200, 120, 40), 42.52 + 85.824 + 2.888),
    ],
)
def test_luma_is_bt709(rgb, by_hand):
    assert luma(np.array([[rgb]], np.uint8)).item() == pytest.approx(by_hand, abs=1e-3)


@pytest.mark.parametrize(
    ("spot", "symbol"), [((29, 29, 29), DARK), ((30, 30, 30), BRIGHT), ((110, 0, 0), DARK)]
)
def test_dark_means_luma_below_30(spot, symbol):
    assert symbols(scene((300, 200, 60, ONION), (300, 200, 30, spot))) == [symbol]


@pytest.mark.parametrize(("dark_pixels", "symbol"), [(299, BRIGHT), (300, DARK)])
def test_twelve_percent_is_dark(dark_pixels, symbol):
    rgb = np.full((240, 320, 3), TABLE, np.uint8)
    rgb[100:150, 100:150] = ONION
    rows, columns = np.divmod(np.arange(dark_pixels), 20)
    rgb[110 + rows, 110 + columns] = 0
    assert symbols(rgb) == [symbol]


@pytest.mark.parametrize("symbol", range(20))
def test_gripper_symbols_run_row_by_row(symbol):
    x, y = 64 + 128 * (symbol % 5), 60 + 120 * (symbol // 5)
    (seen,) = observe(scene((x, y, 30, GRIPPER)))
    assert seen.symbol == symbol
    assert (seen.x, seen.y) == pytest.approx((x, y), abs=1)
    assert seen.area == pytest.approx(np.pi * 30.5**2, rel=0.06)


@pytest.mark.parametrize("area", [200, 1900, 4000, 7000, 50_000])
def test_gripper_eta_is_the_published_formula(area):
    subject = 0.5 + 1842.35 * norm.pdf(area, 4000, 2100)
    assert gripper_eta(area, Calibration()) == pytest.approx((subject, 1 - subject, 0, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("x", "radius", "eta"),
    [
        (195, 20, (0.8, 0, 0.1, 0.1)),
        (212, 20, (0.15, 0, 0.6, 0.25)),
        (400, 14, (0.15, 0, 0.6, 0.25)),
        (400, 11, (0.15, 0, 0.25, 0.6)),
    ],
)
def test_onion_eta_follows_adjacency_and_area(x, radius, eta):
    assert observe(scene((100, 200, 30, GRIPPER), (x, 200, radius, ONION)))[1].eta == eta


def test_only_the_closest_gripper_blob_can_be_adjacent():
    rgb = scene((300, 200, 14, ONION), (370, 200, 8, GRIPPER), (150, 200, 100, GRIPPER))
    assert observe(rgb)[-1].eta[0] == 0.15


def test_without_a_gripper_no_onion_is_adjacent():
    assert [seen.eta[0] for seen in observe(scene((5, 5, 40, ONION)))] == [0.15]


@pytest.mark.parametrize("background", [TABLE, (5, 5, 5)], ids=["table", "black belt"])
@pytest.mark.parametrize("radius", [18, 30, 70])
@pytest.mark.parametrize("bite", [0.7, 0.95])
@pytest.mark.parametrize("degrees", [0, 50, 200])
def test_a_blemish_on_the_rim_counts(background, radius, bite, degrees):
    y, x = np.mgrid[-200:280, -300:340]
    centre = radius * np.exp(1j * np.radians(degrees))
    onion = np.hypot(x, y) <= radius
    rgb = scene(background=background)
    rgb[onion] = ONION
    rgb[onion & (np.abs(x + 1j * y - centre) < bite * radius)] = BLEMISH
    assert symbols(rgb) == [DARK]


@pytest.mark.parametrize(
    "centres",
    [
        [(300, 200)],
        [(300, 200), (359, 200)],
        [(300, 200), (359, 200), (330, 251)],
        [(300, 200), (359, 200), (300, 259)],
        [(5, 200)],
    ],
)
def test_dark_background_is_no_blemish(centres):
    assert symbols(scene(*[(x, y, 30, ONION) for x, y in centres], background=(5, 5, 5))) == [
        BRIGHT
    ]


def test_a_hard_shadow_is_no_blemish():
    assert symbols(scene((308, 210, 42, (5, 5, 5)), (300, 200, 40, ONION))) == [BRIGHT]


def test_a_deep_blue_finger_is_no_blemish():
    assert symbols(scene((320, 180, 40, ONION), (320, 160, 24, (0, 0, 200)))) == [7, BRIGHT]


@pytest.mark.parametrize(
    "size", [(320, 240), (641, 479), (800, 600), (1280, 720), (1920, 1080), (2560, 1920)]
)
def test_every_size_gives_the_same_observations(size):
    found, usual = observe(sketch_cell(*size)), observe(sketch_cell())
    assert [seen.symbol for seen in found] == [4, 7, DARK, BRIGHT, BRIGHT]
    for seen, expected in zip(found, usual, strict=True):
        assert seen.eta == pytest.approx(expected.eta, abs=0.01)


def test_a_hue_range_may_wrap_through_red():
    red = Colour((340, 20), (0.4, 1), (0.2, 1))
    rgb = scene((64, 60, 30, (200, 20, 50)), (192, 60, 20, (200, 40, 20)), (320, 60, 20, GRIPPER))
    assert symbols(rgb, gripper_colour=red) == [0, 1]


def test_confetti_gives_a_bounded_number_of_blobs():
    dots = [(x, y, 7, ONION) for x in range(15, 640, 30) for y in range(15, 480, 30)]
    assert len(symbols(scene(*dots))) == MAX_BLOBS


@pytest.mark.parametrize(
    "frame", [np.zeros((4, 4), np.uint8), np.zeros((4, 4, 3)), np.zeros((0, 4, 3), np.uint8), None]
)
def test_a_wrong_array_is_refused(frame):
    with pytest.raises(ValueError, match="frame"):
        observe(frame)
