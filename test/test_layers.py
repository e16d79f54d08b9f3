import subprocess
import sys

PROGRAM = """
import importlib, pkgutil, sys

for name in ("rclpy", "rosidl_generator_py", "std_msgs", "sensor_msgs", "inquire_ros.msg"):
    sys.modules[name] = None  # importing one now fails, as on a machine without ROS

def load(package):
    module = importlib.import_module(f"inquire_ros.{package}")
    for found in pkgutil.walk_packages(module.__path__, f"{module.__name__}."):
        importlib.import_module(found.name)
    return {name.split(".")[1] for name in sys.modules if name.startswith("inquire_ros.")} - {"msg"}

assert load("learning") == {"learning"}, load("learning")
for package in ("watching", "vision", "tasks"):
    assert not load(package) & {"nodes", "cli"}, package
"""


def test_the_core_imports_without_ros_and_learning_stands_alone():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
