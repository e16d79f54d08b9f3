"""Decodes sensor_msgs/CompressedImage and image files."""

import struct
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from inquire_ros.vision.encodings import NotColour, RawImage, is_grey_encoding
from inquire_ros.vision.picture import WORKING_AREA, Picture, check_size, sample

_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_PNG_START = b"\x89PNG\r\n\x1a\n"
_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
}


@dataclass(frozen=True)
class CompressedImage:
    """The codec is read from the data: drivers write `jpeg`, `jpg`, `mjpeg`, or nothing.

    image_transport's form of `format` is "<original encoding>; <codec> compressed <encoding>".
    """

    format: str
    data: bytes

    @classmethod
    def from_message(cls, message: Any) -> "CompressedImage":
        return cls(message.format, bytes(message.data))

    def rgb(self) -> np.ndarray:
        """The whole frame, as (H, W, 3) uint8."""
        self._check_header()
        pixels = self._decode(cv2.IMREAD_ANYCOLOR)
        height, width = pixels.shape[:2]
        check_size(width, height)
        if pixels.ndim == 3:
            return self._to_rgb(pixels)
        if not self._original.startswith("bayer_"):
            raise NotColour("grey")
        return RawImage.from_array(pixels[..., None], self._original.replace("16", "8")).rgb()

    def picture(self) -> Picture:
        """A large JPEG is decoded at a fraction of its size, which skips most of the work."""
        width, height, channels = self._check_header()
        if self.data.startswith(_JPEG_START) and channels == 3:
            for factor, flag in _REDUCTIONS.items():
                if width * height >= WORKING_AREA * factor**2:
                    pixels = self._decode(flag)
                    if (pixels.shape[1] > pixels.shape[0]) != (width > height):
                        width, height = height, width  # The photo's EXIF tag turned it.
                    return Picture(self._to_rgb(sample(pixels)), width, height)
        rgb = self.rgb()
        return Picture(sample(rgb), rgb.shape[1], rgb.shape[0])

    @property
    def _original(self) -> str:
        return self.format.partition(";")[0].strip().lower()

    def _to_rgb(self, pixels: np.ndarray) -> np.ndarray:
        # As image_transport reads it: "compressed rgb8" was encoded without a swap to BGR.
        if "compressed rgb" in self.format.lower():
            return pixels
        return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)

    def _decode(self, flag: int) -> np.ndarray:
        try:
            pixels = cv2.imdecode(np.frombuffer(self.data, np.uint8), flag)
        except cv2.error:
            pixels = None
        if pixels is None:
            named = f" (its format is {self.format!r})" if self.format else ""
            raise ValueError(f"the data is not a readable JPEG, PNG or other still image{named}")
        return pixels

    def _check_header(self) -> tuple[int, int, int]:
        """Width, height and JPEG channels, checked before any memory is spent. 0 if unknown."""
        if "compresseddepth" in self.format.lower():
            raise NotColour("depth")
        if is_grey_encoding(self._original):
            raise NotColour(self._original)
        try:
            if self.data.startswith(_JPEG_START):
                width, height, channels = _jpeg_header(self.data)
            elif self.data.startswith(_PNG_START):
                width, height, channels = *struct.unpack_from(">II", self.data, 16), 0
                if self.data.rfind(b"IEND") < 0:
                    raise ValueError("the PNG is cut off")
            else:
                return 0, 0, 0
        except struct.error:
            raise ValueError("the image's header is cut off or damaged") from None
        check_size(width, height)
        return width, height, channels


def _jpeg_header(data: bytes) -> tuple[int, int, int]:
    at = len(_JPEG_START)
    while True:
        prefix, marker, length = struct.unpack_from(">BBH", data, at)
        if prefix == 0xFF and marker in _JPEG_FRAME_MARKERS:
            break
        at += 2 + length if prefix == 0xFF and marker != 0xFF else 1
    # The decoder would paint the missing part grey and report success.
    if data.rfind(_JPEG_END, at) < 0:
        raise ValueError("the JPEG is cut off")
    height, width, channels = struct.unpack_from(">HHB", data, at + 5)
    return width, height, channels
