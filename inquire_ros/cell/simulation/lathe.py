"""Meshes turned from an outline: far fewer triangles than a rounded shape made of primitives."""

from collections.abc import Sequence

import numpy as np

_SIDES = 12


def lathe_mesh(
    name: str,
    radii: Sequence[float],
    heights: Sequence[float],
    scale: Sequence[float],
    reach: float = 1.0,
) -> str:
    """An MJCF mesh from an outline that runs upwards, from the axis back to the axis.

    A texture is laid on from the front, out to `reach` from the centre in the outline's units.
    """
    turn = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    outline = list(zip(radii, heights, strict=True))
    rings = [(r * np.cos(a), r * np.sin(a), z) for r, z in outline[1:-1] for a in turn]
    vertices = np.array([*rings, (0, 0, outline[0][1]), (0, 0, outline[-1][1])])
    bottom, top, last_ring = len(rings), len(rings) + 1, len(rings) - _SIDES
    faces = []
    for this in range(_SIDES):
        beside = (this + 1) % _SIDES
        faces += [(bottom, beside, this), (top, last_ring + this, last_ring + beside)]
        for low in range(0, last_ring, _SIDES):
            high = low + _SIDES
            faces.append((low + this, low + beside, high + beside))
            faces.append((low + this, high + beside, high + this))
    arrays = {
        "vertex": vertices * scale,
        "face": np.array(faces),
        "texcoord": 0.5 + vertices[:, [0, 2]] / (2 * reach),
    }
    fields = (f'{field}="{" ".join(map(str, array.flat))}"' for field, array in arrays.items())
    return f'<mesh name="{name}" smoothnormal="true" {" ".join(fields)}/>'
