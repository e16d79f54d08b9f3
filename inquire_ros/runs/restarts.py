"""Which nodes are started again when they die, and how often."""

import time

# These keep nothing that the journal or a latched topic does not give back, so they are restarted.
# The run ends with any other node.
RESTARTED = frozenset({"belief_update", "console", "perception", "query_generator", "sorter"})
_MOST_A_MINUTE = 5


class Restarts:
    """Counts a run's deaths, so that a node which crashes on every start ends the run."""

    def __init__(self) -> None:
        self._deaths: list[float] = []

    def grant(self, name: str) -> bool:
        """Note that this node has died, and say whether to start it again."""
        now = time.monotonic()
        self._deaths = [death for death in self._deaths if death > now - 60] + [now]
        return name in RESTARTED and len(self._deaths) <= _MOST_A_MINUTE
