"""Teach a task by answering questions in the web console."""

from inquire_ros.runs.launch_description import describe_launch


def generate_launch_description():
    return describe_launch("teach")
