"""Learn a rule from a recording, and print it."""

from inquire_ros.runs.launch_description import describe_launch


def generate_launch_description():
    return describe_launch("replay")
