"""Watch, ask and sort onions, in the simulated cell or (sim:=false) a real one."""

from inquire_ros.runs.launch_description import describe_launch


def generate_launch_description():
    return describe_launch("cell")
