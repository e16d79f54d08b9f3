"""Builds the messages with CMake, so that the wheel carries them. colcon does not use this file."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).parent.absolute()


def ros_prefix() -> Path:
    """Where the ROS wheels have put their `share` and `lib` folders."""
    wheel = distribution("ros-ament-cmake")
    config = next(file for file in wheel.files if file.name == "ament_cmakeConfig.cmake")
    return next(p.parent for p in Path(config.locate()).resolve().parents if p.name == "share")


class BuildMessages(build_ext):
    def run(self) -> None:
        build = Path(self.build_temp).absolute()
        # pip's build environment has a new path each time, which CMake's cache would not follow.
        shutil.rmtree(build, ignore_errors=True)
        staged = build / "staged"
        prefix = str(ros_prefix())
        environment = {**os.environ, "AMENT_PREFIX_PATH": prefix, "CMAKE_PREFIX_PATH": prefix}
        options = {
            "BUILD_TESTING": "OFF",
            "CMAKE_INSTALL_PREFIX": staged,
            "Python3_EXECUTABLE": sys.executable,
        }
        for arguments in (
            ["-S", ROOT, "-B", build, "-G", "Ninja", *(f"-D{k}={v}" for k, v in options.items())],
            ["--build", build],
            ["--install", build, "--strip"],
        ):
            subprocess.run(["cmake", *arguments], check=True, env=environment)

        target = Path(self.build_lib)
        package = next(staged.glob("lib*/python*/*-packages/inquire_ros"))
        for name in ("msg", "srv"):
            skipped = shutil.ignore_patterns("*.c", "__pycache__")
            shutil.copytree(
                package / name, target / "inquire_ros" / name, ignore=skipped, dirs_exist_ok=True
            )
        for module in package.glob("*.so"):
            shutil.copy(module, target / "inquire_ros")
        # The ROS wheels put every folder named ros_*.libs on the library path as Python starts.
        libraries = target / "ros_inquire.libs"
        libraries.mkdir(exist_ok=True)
        for library in staged.glob("lib/*.so"):
            shutil.copy(library, libraries)


def shared_files() -> list[tuple[str, list[str]]]:
    files = [p for name in ("config", "msg", "srv") for p in Path(name).rglob("*") if p.is_file()]
    return [(f"share/inquire_ros/{path.parent}", [str(path)]) for path in files]


setup(
    ext_modules=[Extension("inquire_ros.messages", sources=[])],
    cmdclass={"build_ext": BuildMessages},
    data_files=shared_files(),
)
