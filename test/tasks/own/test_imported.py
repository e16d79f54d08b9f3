import sys
import uuid

import pytest

from inquire_ros.tasks.own import load_own_task

SOURCE = """
from inquire_ros.tasks.own import Task

class Mine(Task):
    feature_names = ("a", "b")
    def sample(self, state, count, rng):
        return rng.random(count)
    def features(self, state, x):
        return [x, x * x]

instance = Mine()
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    name = f"task_{uuid.uuid4().hex}"

    def write(source):
        (tmp_path / f"{name}.py").write_text(source)
        return name

    return write


@pytest.mark.parametrize("form", ["{}:Mine", "{}:instance", "./{}.py:Mine"])
def test_a_task_is_found_in_the_working_folder(module, form):
    name = module(SOURCE)
    task = load_own_task(form.format(name))
    assert task.features(0, 3) == [3, 9]
    assert task.name.startswith(f"{name}:")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    def sample", "    name = 'onion'\n    def sample"),
        ("class Mine", "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass Mine"),
        ('= ("a", "b")', '= property(lambda self: ("a", "b"))'),
    ],
    ids=["named as a built-in task", "frozen", "a property"],
)
def test_a_task_loads_under_a_name_of_its_own_however_it_is_written(module, old, new):
    reference = f"{module(SOURCE.replace(old, new))}:Mine"
    task = load_own_task(reference)
    assert (task.name, task.feature_names) == (reference, ("a", "b"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Mine", "Other", "no attribute 'Mine'"),
        ("Mine(Task)", "Mine", "not a task"),
        ('("a", "b")', '("a", "a")', "feature_names"),
        ("x * x]", "x, x]", r"names 2 features.*\(3,\)"),
        ("x * x]", "float('nan')]", "'b'.*not a finite number"),
        ("x * x]", "y]", r"NameError.*\.py, line 9\)"),
        ("def sample", "def draw", "needs the methods"),
        ("instance = Mine()", "instance =", "SyntaxError"),
    ],
)
def test_a_faulty_task_is_refused_in_one_line(module, old, new, message):
    with pytest.raises(ValueError, match=message) as refusal:
        load_own_task(f"{module(SOURCE.replace(old, new))}:Mine")
    assert "\n" not in str(refusal.value)
