"""Loading MuJoCo for headless drawing, and turning its state into pixels."""

import os
from types import ModuleType
from typing import Any

import numpy as np

from inquire_ros.cell.simulation.layout import HEIGHT, WIDTH, Look

_NO_EGL = (
    "The simulated cell cannot draw without EGL and a Mesa driver; on Debian or Ubuntu, run "
    "`sudo apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri`"
)


def load_mujoco() -> ModuleType:
    """Import MuJoCo, which picks its OpenGL back end from the environment as it loads."""
    os.environ.setdefault("MUJOCO_GL", "egl")
    try:
        import mujoco
    except ModuleNotFoundError as error:
        raise OSError("The simulated cell needs MuJoCo: run `pip install mujoco`.") from error
    except Exception as error:  # PyOpenGL reports a missing library with several types.
        raise OSError(f"{_NO_EGL} ({error}).") from error
    return mujoco


class Camera:
    """Draws a MuJoCo model from its camera. Use it from one thread, and close it."""

    def __init__(self, model: Any, look: Look) -> None:
        self._mujoco = mujoco = load_mujoco()
        self._model, self._look = model, look
        try:
            self._gl = mujoco.GLContext(WIDTH, HEIGHT)
            self._gl.make_current()
            self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        except Exception as error:
            raise OSError(f"{_NO_EGL} ({error}).") from error
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom)
        self._options = mujoco.MjvOption()
        self._view = mujoco.MjvCamera()
        self._view.type = mujoco.mjtCamera.mjCAMERA_FIXED
        self._view.fixedcamid = 0
        self._viewport = mujoco.MjrRect(0, 0, WIDTH, HEIGHT)

    def draw(self, data: Any) -> np.ndarray:
        """An RGB frame, (HEIGHT, WIDTH, 3) uint8."""
        mujoco = self._mujoco
        self._gl.make_current()
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self._model, data, self._options, None, self._view, everything, self._scene
        )
        mujoco.mjr_render(self._viewport, self._scene, self._context)
        pixels = np.empty((HEIGHT, WIDTH, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, self._viewport, self._context)
        # OpenGL's rows run upwards.
        return np.ascontiguousarray(pixels[::-1, :: -1 if self._look.mirrored else 1])

    def close(self) -> None:
        self._gl.make_current()
        self._context.free()
        self._gl.free()
