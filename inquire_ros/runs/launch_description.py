"""Runs a plan's nodes under `ros2 launch`."""

import atexit
from contextlib import ExitStack
from typing import Any

from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnProcessExit
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from inquire_ros.nodes.start import REFUSED
from inquire_ros.refusal import describe
from inquire_ros.runs.plan import Plan, planned
from inquire_ros.runs.restarts import RESTARTED, Restarts
from inquire_ros.runs.scenarios import SCENARIOS


def describe_launch(scenario: str) -> LaunchDescription:
    settings = SCENARIOS[scenario].settings

    def start(context: Any) -> list[Any]:
        texts = {setting.name: context.launch_configurations[setting.name] for setting in settings}
        held = ExitStack()
        atexit.register(held.close)
        try:
            plan = held.enter_context(planned(scenario, texts))
        except OSError as error:
            raise ValueError(describe(error)) from None
        restarts = Restarts()
        remarks = [LogInfo(msg=remark) for remark in plan.remarks]
        return remarks + [action for name in plan.nodes for action in _node(plan, name, restarts)]

    arguments = [
        DeclareLaunchArgument(s.name, default_value=s.default, description=s.help) for s in settings
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _node(plan: Plan, name: str, restarts: Restarts) -> list[Any]:
    # Text is marked as text, or launch would read a file named 2024 as a number.
    parameters = {
        key: ParameterValue(TextSubstitution(text=value), value_type=str)
        if isinstance(value, str)
        else value
        for key, value in plan.nodes[name].items()
    }
    node = Node(
        package="inquire_ros",
        executable=name,
        namespace=plan.namespace,
        parameters=[*plan.params_files, parameters],
        remappings=list(plan.remappings.items()),
        additional_env=dict(plan.environment),
        output="screen",
        respawn=name in RESTARTED,
        respawn_delay=1.0,
    )

    def on_exit(event: Any, context: Any) -> Any:
        if context.is_shutdown or (event.returncode != REFUSED and restarts.grant(name)):
            return None
        if event.returncode:
            # An exception is what makes `ros2 launch` shut down with a failing exit code.
            raise RuntimeError(f"The node {name} ended with code {event.returncode}.")
        return Shutdown(reason=f"{name} has finished")

    return [RegisterEventHandler(OnProcessExit(target_action=node, on_exit=on_exit)), node]
