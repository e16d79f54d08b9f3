import struct

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inquire_ros.vision.compressed import CompressedImage
from inquire_ros.vision.detector import Detector
from inquire_ros.vision.encodings import ENCODINGS, NotColour, RawImage
from inquire_ros.vision.sketch import sketch_cell

SYMBOLS = [4, 7, 21, 20, 20]
quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def rows_of(rgb, encoding, big_endian):
    """Each encoding from its definition, without OpenCV: one array row for each row of data."""
    name = {"8uc3": "bgr8", "8uc4": "bgra8", "yuv422": "uyvy", "yuv422_yuy2": "yuyv"}.get(
        encoding, encoding
    )
    height = len(rgb)
    planes = dict(zip("rgb", np.moveaxis(rgb, 2, 0), strict=True), a=np.full(rgb.shape[:2], 255))
    if name in ("uyvy", "yuyv", "nv12", "nv21"):
        bt601 = [[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]
        y, u, v = np.moveaxis(rgb @ np.transpose(bt601) / 255 + [16.5, 128.5, 128.5], 2, 0)
        u, v = u[:, ::2], v[:, ::2]
        if name.startswith("nv"):
            chroma = np.dstack((u, v) if name == "nv12" else (v, u))[::2]
            return np.vstack([y, chroma.reshape(height // 2, -1)]).astype(np.uint8)
        order = (u, y[:, ::2], v, y[:, 1::2]) if name == "uyvy" else (y[:, ::2], u, y[:, 1::2], v)
        return np.dstack(order).reshape(height, -1).astype(np.uint8)
    letters = name.removeprefix("bayer_").rstrip("0123456789")
    if name.startswith("bayer"):
        values = np.empty(rgb.shape[:2], np.uint8)
        for place, letter in enumerate(letters):
            cells = np.s_[place // 2 :: 2, place % 2 :: 2]
            values[cells] = planes[letter][cells]
    else:
        values = np.dstack([planes[letter] for letter in letters]).reshape(height, -1)
    if name.endswith("16"):
        return (256 * values.astype(int) + 77).astype(">u2" if big_endian else "<u2").view(np.uint8)
    return values.astype(np.uint8)


def raw(rgb, encoding, big_endian=False, padding=0):
    rows = np.pad(rows_of(rgb, encoding, big_endian), [(0, 0), (0, padding)], constant_values=99)
    return RawImage(encoding, rgb.shape[1], len(rgb), rows.shape[1], rows.tobytes(), big_endian)


def encoded(rgb, suffix):
    return cv2.imencode(suffix, np.ascontiguousarray(rgb[..., ::-1]))[1].tobytes()


def symbols(image):
    return [found.observation.symbol for found in Detector().detect(image.picture())]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("size", "big_endian", "padding"), [((320, 240), False, 0), ((800, 600), True, 7)]
)
def test_one_scene_gives_the_same_symbols_in_every_encoding(encoding, size, big_endian, padding):
    rgb = sketch_cell(*size)
    image = raw(rgb, encoding, big_endian, padding)
    assert symbols(image) == SYMBOLS
    assert np.abs(image.rgb().astype(int) - rgb).mean() < 1.5


@quick
@given(
    st.sampled_from(ENCODINGS),
    st.tuples(*[st.integers(0, 255)] * 3),
    st.tuples(st.integers(2, 9), st.integers(2, 9)),
    st.booleans(),
    st.integers(0, 9),
)
def test_any_colour_survives_any_layout(encoding, colour, halves, big_endian, padding):
    rgb = np.full((2 * halves[0], 2 * halves[1], 3), colour, np.uint8)
    assert np.abs(raw(rgb, encoding, big_endian, padding).rgb().astype(int) - rgb).max() <= 2


@quick
@given(
    st.sampled_from([*ENCODINGS, "", "mono8", "32FC3"]),
    *[st.integers(0, 12) | st.just(2**32 - 1)] * 2,
    st.integers(0, 100) | st.just(2**32 - 1),
    st.integers(0, 1200),
)
def test_any_header_gives_its_own_size_or_a_refusal(encoding, width, height, step, length):
    image = RawImage(encoding, width, height, step, bytes(length))
    try:
        picture = image.picture()
    except ValueError as error:
        assert "frame" in str(error) or "encoding" in str(error)
    else:
        assert picture.rgb.shape == (height, width, 3)
        assert length >= width * height


@quick
@given(st.sampled_from([".jpg", ".png"]), st.integers(0, 700), st.binary(max_size=4), st.booleans())
def test_damaged_data_gives_a_picture_or_a_refusal(suffix, at, noise, cut):
    data = encoded(sketch_cell(64, 48), suffix)
    image = CompressedImage("", data[:at] + noise + (b"" if cut else data[at + len(noise) :]))
    try:
        picture = image.picture()
    except ValueError:
        return
    assert not cut
    assert picture.rgb.shape[2] == 3


def test_nv12_whose_step_counts_the_chroma_plane():
    image = raw(sketch_cell(), "nv12")
    assert symbols(RawImage("nv12", 640, 480, 960, image.data)) == SYMBOLS


@pytest.mark.parametrize("size", [(320, 240), (1280, 720), (2560, 1920)])
@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_compressed_frames_of_every_size(size, suffix):
    image = CompressedImage(suffix[1:], encoded(sketch_cell(*size), suffix))
    assert symbols(image) == SYMBOLS
    assert (image.picture().width, image.picture().height) == size


@pytest.mark.parametrize(
    "form", ["", "jpeg", "JPG", "mjpeg", "rgb8; jpeg compressed bgr8", "bgr8; jpeg compressed "]
)
def test_format_strings_of_real_drivers(form):
    assert symbols(CompressedImage(form, encoded(sketch_cell(), ".jpg") + bytes(50))) == SYMBOLS


def test_image_transports_rgb_and_bayer_forms():
    swapped = encoded(sketch_cell()[..., ::-1], ".jpg")
    assert symbols(CompressedImage("rgb8; jpeg compressed rgb8", swapped)) == SYMBOLS
    mosaic = cv2.imencode(".png", rows_of(sketch_cell(), "bayer_grbg8", False))[1].tobytes()
    assert symbols(CompressedImage("bayer_grbg8; png compressed ", mosaic)) == SYMBOLS


@pytest.mark.parametrize("form", [np.uint8, np.uint16])
def test_png_with_alpha_in_8_and_16_bits(form):
    bgra = cv2.cvtColor(sketch_cell(), cv2.COLOR_RGB2BGRA).astype(form) * (
        np.iinfo(form).max // 255
    )
    assert symbols(CompressedImage("png", cv2.imencode(".png", bgra)[1].tobytes())) == SYMBOLS


def test_a_photo_is_turned_as_its_exif_tag_says():
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    data = encoded(np.rot90(sketch_cell(1280, 960)), ".jpg")
    tagged = data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:]
    assert symbols(CompressedImage("", tagged)) == SYMBOLS


@pytest.mark.parametrize(
    "image",
    [
        *[RawImage(name, 2, 2, 8, bytes(16)) for name in ("mono8", "mono16", "16UC1", "32FC1")],
        CompressedImage("16UC1; compressedDepth png", bytes(40)),
        CompressedImage("jpeg", cv2.imencode(".jpg", np.zeros((960, 1280), np.uint8))[1].tobytes()),
    ],
)
def test_mono_and_depth_need_a_colour_camera(image):
    with pytest.raises(NotColour, match="colour camera is needed"):
        image.picture()


def test_a_huge_frame_is_refused_from_its_header():
    png = bytearray(encoded(sketch_cell(64, 48), ".png"))
    png[16:24] = struct.pack(">II", 30_000, 30_000)
    for image in (CompressedImage("png", bytes(png)), RawImage("rgb8", 9000, 9000, 27_000, b"")):
        with pytest.raises(ValueError, match="limit is 64 megapixels"):
            image.picture()
