"""The shape of an onion, and the skins painted on it."""

import numpy as np

from inquire_ros.cell.simulation.lathe import lathe_mesh
from inquire_ros.cell.simulation.layout import ONION_RADIUS

SKIN_PIXELS = 64
SOUND_SKINS = range(4)
BLEMISHED_SKINS = range(4, 12)
SKINS = range(12)

# The outline from root to tip, in onion radii.
_RADII = (0.0, 0.45, 0.85, 1.0, 0.88, 0.5, 0.16, 0.0)
_HEIGHTS = (-1.0, -0.9, -0.55, -0.05, 0.45, 0.83, 1.0, 1.2)
# A skin is a picture of the onion from the front, reaching this many radii from its centre.
_REACH = 1.25


def onion_mesh() -> str:
    return lathe_mesh("onion", _RADII, _HEIGHTS, [ONION_RADIUS] * 3, _REACH)


def paint_skin(skin: int) -> np.ndarray:
    """RGB pixels: veined orange, with a ragged black patch if the skin is a blemished one."""
    rng = np.random.default_rng(skin)
    x, z = np.meshgrid(*[np.linspace(-_REACH, _REACH, SKIN_PIXELS)] * 2)
    meridian = x / np.sqrt(np.maximum(1.3 - z**2, 0.05))
    veins = 1 + 0.05 * np.sin(13 * meridian + rng.uniform(0, 6))
    colour = np.array([232, 136, 44]) * rng.uniform(0.93, 1.03, 3)
    pixels = veins[..., None] * colour
    if skin in BLEMISHED_SKINS:
        share = np.interp(skin, (BLEMISHED_SKINS[0], BLEMISHED_SKINS[-1]), (0.21, 0.32))
        offset = x + 1j * z - 0.3 * np.exp(2j * np.pi * rng.random())
        ragged = 1 + 0.14 * np.sin(3 * np.angle(offset) + rng.uniform(0, 6))
        pixels[np.abs(offset) < np.sqrt(share) * ragged] = (16, 11, 8)
    return pixels.clip(0, 255).astype(np.uint8)
