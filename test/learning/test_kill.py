"""kill -9 a Learner at random moments. INQUIRE_KILLS sets how many times."""

import os
import subprocess
import sys
import time

import numpy as np

from inquire_ros.learning import Learner, Ledger

KILLS_PER_JOURNAL = 5
# It prints each query's id once `tell` has returned. Undo and refits are left out so that the
# answers acknowledged are exactly the answers that must stand.
TEACHING = """
import sys
import numpy as np
from inquire_ros.learning import Learner

learner = Learner(6, journal=sys.argv[1], kinds=["demonstration", "preference"])
truth = np.arange(6.0) - 2
rng = np.random.default_rng(learner.revision)
print(flush=True)
while True:
    rows, own = rng.normal(size=(2, 100, 6))
    query = learner.pending[-1] if learner.pending else learner.ask(rows)
    if query.kind == "preference":
        learner.tell(query, int(np.argmax(query.features[query.options] @ truth)))
    else:
        learner.tell(query, own[np.argmax(own @ truth)])
    sys.stdout.write(query.id + "\\n")
    sys.stdout.flush()
"""


def teach_until_killed(path, delay):
    command = [sys.executable, "-c", TEACHING, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        acknowledged = [child.stdout.readline().strip()]
        time.sleep(delay)
        child.kill()
        acknowledged += child.stdout.read().split()
    assert child.returncode == -9
    return acknowledged


def test_no_acknowledged_answer_is_lost_or_doubled(tmp_path):
    rng = np.random.default_rng(0)
    for run in range(-(-int(os.environ.get("INQUIRE_KILLS", "5")) // KILLS_PER_JOURNAL)):
        path, stored = tmp_path / f"{run}.jsonl", []
        for _ in range(KILLS_PER_JOURNAL):
            expected = stored + teach_until_killed(path, rng.uniform(0, 0.08))
            resumed = Learner(6, journal=path, read_only=True)
            stored = [told.query.id for told in resumed.answers]
            assert stored[: len(expected)] == expected
            assert len(stored) - len(expected) <= 1  # on disk, but not yet acknowledged
            assert resumed.revision == len(stored)

        uninterrupted = Ledger(6)
        for told in resumed.answers:
            uninterrupted.register(told.query)
            uninterrupted.record(told.query.id, told.answer)
            belief = uninterrupted.belief
        np.testing.assert_array_equal(resumed.samples, belief.samples)
