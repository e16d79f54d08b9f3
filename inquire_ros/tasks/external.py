"""A task whose candidates come from the user's own ROS node."""

from inquire_ros.tasks.task import Task


class ExternalTask(Task):
    """Only the names of its features are known here."""

    name = "external"

    def __init__(self, features: str) -> None:
        names = tuple(name.strip() for name in features.split(","))
        if not all(names) or len(set(names)) != len(names):
            raise ValueError(
                "An external task needs `features`: a different name for each, between commas."
            )
        self.feature_names = names
