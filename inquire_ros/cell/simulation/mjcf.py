"""The cell as a MuJoCo model, from few and coarse shapes because it is drawn in software."""

from collections.abc import Iterable

from inquire_ros.cell.simulation import layout
from inquire_ros.cell.simulation.lathe import lathe_mesh
from inquire_ros.cell.simulation.layout import BELT_HALF_WIDTH, BELT_TOP, Look
from inquire_ros.cell.simulation.onion_skin import SKIN_PIXELS, SKINS, onion_mesh

ONION_BODIES = 12
ARM_JOINTS = tuple(f"sim_joint_{number}" for number in range(1, 7))
SLAT_PITCH = 0.21
SHOULDER = (-0.18, 0.0, 1.3)  # of the arm that the expert works with, from between the feet
LIMB = 0.33  # the length of the expert's upper arm, and of the forearm with its hand
GRIPPER_TOP = 0.2  # above the centre of a held onion

_BLUE = (0.08, 0.27, 0.9)
_STEEL = (0.7, 0.71, 0.71)
_DARK = (0.24, 0.24, 0.24)
_WHITE = (0.93, 0.93, 0.91)
_SKIN = (0.8, 0.66, 0.6)
_Numbers = Iterable[float]


def _text(numbers: _Numbers) -> str:
    return " ".join(f"{number:g}" for number in numbers)


def _shape(kind: str, at: _Numbers, size: _Numbers, colour: _Numbers) -> str:
    return f'<geom type="{kind}" pos="{_text(at)}" size="{_text(size)}" rgba="{_text(colour)} 1"/>'


def _box(at: _Numbers, size: _Numbers, colour: _Numbers) -> str:
    return _shape("box", at, size, colour)


def _rod(ends: _Numbers, radius: float, colour: _Numbers, kind: str = "cylinder") -> str:
    return f'<geom type="{kind}" fromto="{_text(ends)}" size="{radius}" rgba="{_text(colour)} 1"/>'


def _movable(name: str, *shapes: str) -> str:
    return f'<body name="{name}" mocap="true">{"".join(shapes)}</body>'


def _open_box(x: float, y: float, size: _Numbers, bottom: float, colour: _Numbers) -> str:
    wide, deep, rim = size
    middle, tall = (rim + bottom) / 2, (rim - bottom) / 2
    return _box((x, y, bottom), (wide, deep, 0.005), _DARK) + "".join(
        _box((x + side * wide, y, middle), (0.008, deep, tall), colour)
        + _box((x, y + side * deep, middle), (wide + 0.008, 0.008, tall), colour)
        for side in (-1, 1)
    )


def _room() -> str:
    """The floor with a painted line, the back wall with its skirting, and a cabinet."""
    return "".join(
        [
            _box((0, 1.5, -0.01), (6, 3, 0.01), (0.56, 0.56, 0.54)),
            _box((0, 2.2, 0), (5, 0.04, 0.001), _WHITE),
            _box((0, 3.6, 1), (6, 0.02, 1), (0.8, 0.83, 0.8)),
            _box((0, 3.56, 0.08), (6, 0.02, 0.08), (0.4, 0.43, 0.4)),
            _box((-1.5, 3.2, 0.5), (0.4, 0.25, 0.5), (0.62, 0.65, 0.63)),
            _box((-1.5, 2.94, 0.52), (0.005, 0.005, 0.44), _DARK),
        ]
    )


def _furniture() -> str:
    """The conveyor, the bin, the safe place and a tray for other onions."""
    parts = [_box((0, 0, BELT_TOP - 0.01), (2.2, BELT_HALF_WIDTH, 0.01), (0.25, 0.33, 0.28))]
    for y in (-BELT_HALF_WIDTH - 0.012, BELT_HALF_WIDTH + 0.012):
        parts.append(_box((0, y, BELT_TOP - 0.035), (2.2, 0.012, 0.042), _STEEL))
        parts += [_box((x, y, 0.37), (0.022, 0.011, 0.37), _STEEL) for x in (-0.7, 0.15, 1.0)]
    for name, colour in (("bin", (0.2, 0.5, 0.26)), ("safe", (0.72, 0.16, 0.24))):
        x, y, _ = layout.PLACES[name]
        parts.append(_open_box(x, y, layout.BOXES[name], 0.55, colour))
        parts.append(_box((x, y, 0.27), (0.04, 0.04, 0.27), _STEEL))
    parts.append(_open_box(0.38, -0.32, (0.22, 0.08, 0.74), 0.7, _WHITE))
    parts.append(_box((0.38, -0.32, 0.35), (0.03, 0.03, 0.35), _STEEL))
    slats = (
        _box((SLAT_PITCH * slat, 0, BELT_TOP), (0.004, BELT_HALF_WIDTH, 0.001), (0.33, 0.42, 0.36))
        for slat in range(-6, 8)
    )
    return "".join(parts) + _movable("slats", *slats)


def _onion(name: str, skin: int) -> str:
    return _movable(name, f'<geom name="{name}" type="mesh" mesh="onion" material="skin{skin}"/>')


def _gripper(name: str) -> str:
    """Its origin is the centre of a held onion, and its fingers slide along x."""
    fingers = (
        f'<body><joint name="{name}_finger{index}" type="slide" axis="{side} 0 0"/>'
        f"{_box((side * 0.009, 0, 0.03), (0.009, 0.014, 0.05), _BLUE)}</body>"
        for index, side in enumerate((-1, 1))
    )
    return (
        _box((0, 0, 0.115), (0.095, 0.035, 0.042), _BLUE)
        + _rod((0, 0, 0.15, 0, 0, GRIPPER_TOP), 0.056, _BLUE)
        + "".join(fingers)
    )


def _arm() -> str:
    """Upright at zero. Each link is its offset from the last, its joint's axis and its shapes."""

    def hub(radius: float) -> str:
        return _rod((0, -radius * 1.15, 0, 0, radius * 1.15, 0), radius, _DARK)

    def tube(length: float, radius: float) -> str:
        return _rod((0, 0, 0, 0, 0, length), radius, _WHITE)

    links = [
        (0.04, "0 0 1", tube(0.2, 0.07)),
        (0.2, "0 1 0", hub(0.075) + tube(0.52, 0.052)),
        (0.52, "0 1 0", hub(0.062) + tube(0.48, 0.042)),
        (0.48, "0 1 0", hub(0.048) + tube(0.06, 0.038)),
        (0.06, "1 0 0", _rod((-0.045, 0, 0, 0.045, 0, 0), 0.036, _STEEL)),
        (0.02, "0 0 1", _rod((0, 0, 0, 0, 0, 0.03), 0.042, _DARK)),
    ]
    chain = (
        f'<body name="tool" pos="0 0 {0.03 + GRIPPER_TOP}" quat="0 1 0 0">{_gripper("arm")}</body>'
    )
    for joint, (offset, axis, shapes) in reversed(list(zip(ARM_JOINTS, links, strict=True))):
        chain = (
            f'<body pos="0 0 {offset}"><joint name="{joint}" axis="{axis}"/>{shapes}{chain}</body>'
        )
    stand = _box((0, 0, -BELT_TOP / 2), (0.1, 0.1, BELT_TOP / 2), (0.42, 0.43, 0.43))
    flange = _rod((0, 0, 0, 0, 0, 0.04), 0.09, _DARK)
    return f'<body pos="{_text(layout.ARM_BASE)}">{stand}{flange}{chain}</body>'


def _body_meshes() -> str:
    return lathe_mesh(
        "torso",
        (0, 0.175, 0.16, 0.185, 0.195, 0.16, 0.06, 0),
        (0.78, 0.78, 1.0, 1.2, 1.3, 1.36, 1.4, 1.4),
        (1, 0.62, 1),
    ) + lathe_mesh(
        "cap", (0, 0.092, 0.088, 0.058, 0), (1.545, 1.545, 1.59, 1.63, 1.645), (1, 1.1, 1)
    )


def _person(shirt: _Numbers, cap: _Numbers, arms: Iterable[int] = (-1, 1)) -> str:
    """Facing the camera, with an arm hanging on each of the sides in `arms`."""
    parts = [
        f'<geom type="mesh" mesh="torso" rgba="{_text(shirt)} 1"/>',
        f'<geom type="mesh" mesh="cap" rgba="{_text(cap)} 1"/>',
        _shape("ellipsoid", (0, -0.01, 1.505), (0.076, 0.085, 0.11), _SKIN),
        *(_rod((x, 0, 0, x, 0, 0.8), 0.072, (0.3, 0.3, 0.29)) for x in (-0.085, 0.085)),
    ]
    for side in arms:
        parts.append(_rod((side * 0.18, 0, 1.3, side * 0.235, 0, 0.88), 0.044, shirt, "capsule"))
        parts.append(_shape("ellipsoid", (side * 0.24, 0, 0.8), (0.028, 0.038, 0.06), _SKIN))
    return "".join(parts)


def _people() -> str:
    coat, green = (0.98, 0.98, 0.97), (0.45, 0.7, 0.5)
    # Scraps of orange, which a blob finder takes for small onions.
    patches = (
        _box((x, -0.115, z), (0.018, 0.004, 0.012), (0.95, 0.5, 0.1))
        for x, z in ((-0.07, 1.24), (0.07, 1.16))
    )
    return "".join(
        [
            _movable("expert", _person(coat, green, arms=[1])),
            _movable("upper_arm", _rod((0, 0, 0, 0, 0, LIMB), 0.044, coat, "capsule")),
            _movable(
                "forearm",
                _rod((0, 0, 0, 0, 0, LIMB - 0.06), 0.038, coat),
                _shape("sphere", (0, 0, LIMB - 0.02), (0.043,), green),
            ),
            _movable("expert_gripper", _gripper("expert")),
            _movable("blue_shirt", _person((0.13, 0.3, 0.8), _WHITE)),
            _movable("passer_by", _person((0.42, 0.3, 0.38), _WHITE), *patches),
        ]
    )


def cell_mjcf(look: Look) -> str:
    """The whole model. Skins are left blank, to be painted once it is compiled."""
    skins = (
        f'<texture name="skin{skin}" type="2d" builtin="flat" width="{SKIN_PIXELS}"'
        f' height="{SKIN_PIXELS}"/><material name="skin{skin}" texture="skin{skin}" specular="0"/>'
        for skin in SKINS
    )
    return f"""
    <mujoco>
      <compiler angle="radian"/>
      <size memory="1M"/>
      <statistic extent="2" center="0 0 1"/>
      <visual>
        <global offwidth="{layout.WIDTH}" offheight="{layout.HEIGHT}"/>
        <quality shadowsize="0" offsamples="0" numslices="12" numstacks="6" numquads="1"/>
        <headlight ambient="{_text(0.5 * c for c in look.tint)}"
                   diffuse="{_text(0.2 * c for c in look.tint)}" specular="0 0 0"/>
        <map znear="0.1" zfar="10"/>
      </visual>
      <default><geom contype="0" conaffinity="0"/></default>
      <asset>{onion_mesh()}{_body_meshes()}{"".join(skins)}</asset>
      <worldbody>
        <camera name="camera" pos="{_text(look.camera)}" xyaxes="{_text(look.axes()[:2].flat)}"
                fovy="{layout.FIELD_OF_VIEW}"/>
        <light directional="true" castshadow="false" dir="{_text(look.lamp)}"
               diffuse="{_text(0.4 * c for c in look.tint)}" specular="0 0 0"/>
        {_room()}{_furniture()}{_arm()}{_people()}
        {"".join(_onion(f"onion{index}", 0) for index in range(ONION_BODIES))}
      </worldbody>
    </mujoco>"""
