"""Decodes the pixel encodings of sensor_msgs/Image."""

import re
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from inquire_ros.vision.picture import Picture, check_size, sample

# Encoding: channels, bytes a channel, and OpenCV's conversion to RGB if it needs one.
_PACKED: dict[str, tuple[int, int, int | None]] = {
    f"{order}{8 * size}": (len(order), size, conversion)
    for order, conversion in {
        "rgb": None,
        "bgr": cv2.COLOR_BGR2RGB,
        "rgba": cv2.COLOR_RGBA2RGB,
        "bgra": cv2.COLOR_BGRA2RGB,
    }.items()
    for size in (1, 2)
}
_PACKED |= {"8uc3": _PACKED["bgr8"], "8uc4": _PACKED["bgra8"]}
# ROS names a Bayer pattern by its first row, and OpenCV by the middle of its second.
_BAYER = {
    f"bayer_{pattern}{8 * size}": (1, size, conversion)
    for pattern, conversion in {
        "rggb": cv2.COLOR_BayerBG2RGB,
        "bggr": cv2.COLOR_BayerRG2RGB,
        "gbrg": cv2.COLOR_BayerGR2RGB,
        "grbg": cv2.COLOR_BayerGB2RGB,
    }.items()
    for size in (1, 2)
}
_YUV_422 = {
    "yuv422": (2, 1, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, 1, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, 1, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, 1, cv2.COLOR_YUV2RGB_YUY2),
}
_YUV_420 = {"nv12": (1, 1, cv2.COLOR_YUV2RGB_NV12), "nv21": (1, 1, cv2.COLOR_YUV2RGB_NV21)}
_LAYOUTS = {**_PACKED, **_BAYER, **_YUV_422, **_YUV_420}
ENCODINGS = tuple(_LAYOUTS)


class NotColour(ValueError):
    """The image is sound, but grey or depth."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"a colour camera is needed, and the frames are {kind}")


def is_grey_encoding(encoding: str) -> bool:
    """Whether a ROS encoding holds one plain channel, as mono and depth images do."""
    return bool(re.fullmatch(r"mono\d*|\d+[usf]c1?", encoding.strip().lower()))


@dataclass(frozen=True)
class RawImage:
    """The fields of a sensor_msgs/Image. Decoding a corrupt one raises ValueError."""

    encoding: str
    width: int
    height: int
    step: int
    data: Any
    big_endian: bool = False

    @classmethod
    def from_message(cls, message: Any) -> "RawImage":
        fields = message.encoding, message.width, message.height, message.step, message.data
        return cls(*fields, bool(message.is_bigendian))

    @classmethod
    def from_array(cls, pixels: np.ndarray, encoding: str) -> "RawImage":
        height, width, channels = pixels.shape
        return cls(encoding, width, height, width * channels, np.ascontiguousarray(pixels))

    def rgb(self) -> np.ndarray:
        """The whole frame, as (H, W, 3) uint8."""
        return self._convert(self._pixels())

    def picture(self) -> Picture:
        """Sampled first, where pixels do not depend on their neighbours, and converted after."""
        if self._name in _PACKED:
            return Picture(self._convert(sample(self._pixels())), self.width, self.height)
        return Picture(sample(self.rgb()), self.width, self.height)

    @property
    def _name(self) -> str:
        return self.encoding.strip().lower()

    def _convert(self, pixels: np.ndarray) -> np.ndarray:
        _, size, conversion = _LAYOUTS[self._name]
        if size == 2:
            pixels = np.ascontiguousarray(pixels[..., 0 if self.big_endian else 1 :: 2])
        return pixels if conversion is None else cv2.cvtColor(pixels, conversion)

    def _pixels(self) -> np.ndarray:
        """A view of the data as (rows, width, bytes a pixel), without the rows' padding."""
        name, width, height = self._name, self.width, self.height
        if is_grey_encoding(name):
            raise NotColour(self.encoding)
        if name not in _LAYOUTS:
            raise ValueError(f"the encoding {self.encoding!r} is not one of {', '.join(ENCODINGS)}")
        check_size(width, height)
        if name not in _PACKED and min(width, height) < 2:
            raise ValueError(f"a {name} frame cannot be as small as {width}x{height}")
        if (name in _YUV_422 and width % 2) or (name in _YUV_420 and (width % 2 or height % 2)):
            raise ValueError(f"a {name} frame cannot have the odd size {width}x{height}")

        data = np.frombuffer(self.data, np.uint8)
        channels, size, _ = _LAYOUTS[name]
        depth = channels * size
        rows, step = height, self.step or width * depth
        if name in _YUV_420:
            rows = height * 3 // 2
            # Some drivers count the chroma plane into `step`, so that step * height is the size.
            if len(data) == step * height:
                step = step * 2 // 3
        if step < width * depth or len(data) < step * (rows - 1) + width * depth:
            raise ValueError(
                f"size mismatch: a {width}x{height} {name} frame with step {self.step} needs "
                f"{max(step, width * depth) * rows:,} bytes in rows of at least {width * depth}, "
                f"and this one holds {len(data):,}"
            )
        return np.ndarray((rows, width, depth), np.uint8, data, strides=(step, depth, 1))
