"""Which journal a run keeps, and what it tells the user of that."""

from pathlib import Path
from types import SimpleNamespace

from inquire_ros.runs.scenarios import Cast


def lasting_journal(given: SimpleNamespace, cast: Cast, run_id: str) -> tuple[str, list[str]]:
    """The journal that outlives the run, and a remark if it is not the one that was named.

    A simulated teacher's answers need none.
    """
    if not given.journal:
        if not given.learn:
            raise ValueError("With learn false, give the journal that holds the rule.")
        if "console" not in cast.nodes:
            return "", []
        return str(_default_path(cast, run_id)), []

    path = Path(given.journal).expanduser().absolute()
    if cast.simulates_evidence and _holds_real_teaching(path, cast):
        from inquire_ros.learning.journal import copy_for_simulation

        copy = _default_path(cast, run_id)
        copy_for_simulation(path, copy)
        why = f"{path} was not begun by a simulation, so this one adds its evidence to a copy."
        return str(copy), [why]
    return str(path), []


def _default_path(cast: Cast, run_id: str) -> Path:
    from inquire_ros.learning import default_journal_path

    return default_journal_path(Path(cast.task).stem, run_id)


def _holds_real_teaching(path: Path, cast: Cast) -> bool:
    """Refuses a journal that the run could not resume, so that no copy is made of it."""
    if not path.is_file() or not path.stat().st_size:
        return False
    from inquire_ros.tasks.catalog import load_task
    from inquire_ros.tasks.task_ledger import open_ledger

    return not open_ledger(load_task(cast.task), path, read_only=True).header.simulated
