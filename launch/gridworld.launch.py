"""Watch and ask in the gridworld, and draw the true and the learned policy."""

from inquire_ros.runs.launch_description import describe_launch


def generate_launch_description():
    return describe_launch("gridworld")
