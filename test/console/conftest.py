import re
import sys
from pathlib import Path

import pytest

from inquire_ros.bench.speed.console import chromium, find_chromium
from inquire_ros.console.link import Knowledge, Outdated
from inquire_ros.console.server import Console
from inquire_ros.learning import AlreadyAnswered, Ledger, choose_query
from inquire_ros.tasks.catalog import load_task

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


class Classroom:
    """A console joined straight to a ledger, where a test can choose the kind of question."""

    def __init__(self, task, kind):
        self.task, self.kind = task, kind
        self.ledger = Ledger(len(task.feature_names), scale=task.scale)
        self.calls, self.failures = [], []
        self.console = Console(task, self, self)
        self.console.start(self.failures.append)
        self.url = self.console.url
        self.announce()

    def announce(self):
        passes = sum(told.answer is None for told in self.ledger.answers)
        answers = len(self.ledger.answers) - passes
        known = Knowledge(self.ledger.belief, self.task.feature_names, answers, passes, False)
        self.console.post(self.console.lesson.heard_belief, known)

    def ask(self, contexts, kinds, origin):
        query = choose_query(
            self.ledger.belief,
            {name: each.features for name, each in contexts.items()},
            kinds=[self.kind],
            labels={name: each.labels for name, each in contexts.items()},
            origin=origin,
        )
        self.register(query)
        return query

    def register(self, query):
        self.ledger.register(query)

    def tell(self, query, answer):
        try:
            self.ledger.record(query.id, answer)
        except AlreadyAnswered as error:
            raise Outdated(str(error)) from None
        self.announce()

    def undo(self, query_id):
        self.ledger.undo(query_id)
        self.announce()

    def frame(self, annotated):
        self.calls.append("frame")

    def stop_sorter(self):
        self.calls.append("stop")

    def set_watching(self, active):
        self.calls.append("watch")


@pytest.fixture
def classroom():
    rooms = []

    def open_room(task, kind="preference"):
        rooms.append(Classroom(load_task(task) if isinstance(task, str) else task, kind))
        return rooms[-1]

    yield open_room
    for room in rooms:
        room.console.close()
        assert not room.failures


class Tab:
    """What a person can see and do in one tab."""

    def __init__(self, page):
        self.page = page

    def question(self, after=""):
        """Wait for a question other than `after`, and return its id."""
        self.page.wait_for_selector(
            f'#question[data-id]:not([data-id=""], [data-id="{after}"], [aria-busy=true])'
        )
        return self.page.get_attribute("#question", "data-id")

    @property
    def kind(self):
        return self.page.get_attribute("#question", "data-kind")

    def reads(self, selector, text):
        self.page.locator(selector).filter(has_text=text).first.wait_for()

    def pixel(self, selector, x, y):
        """Where a point of a drawing, in the drawing's own units, is on the screen."""
        drawing = self.page.locator(selector).first
        drawing.scroll_into_view_if_needed()
        return drawing.evaluate(
            "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
            " return [p.x, p.y]; }",
            [float(x), float(y)],
        )

    def drag(self, selector, start, end):
        self.page.mouse.move(*self.pixel(selector, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(selector, *end), steps=3)
        self.page.mouse.up()


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not find_chromium():
        pytest.skip("Chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser):
    pages, errors = [], []

    def open_one(url, tablet=False, motion="reduce"):
        page = browser.new_page(**(TABLET if tablet else DESKTOP), reduced_motion=motion)
        pages.append(page)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
        page.goto(url)
        return Tab(page)

    yield open_one
    for page in pages:
        page.close()
    assert not errors


@pytest.fixture
def address(graph):
    """Gives the address that a console process printed."""
    return lambda process: graph.until(lambda: re.search(r"http://\S+", process.log.read_text()))[0]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """Saves the examples of docs/own-task.md in the working folder, under the names given."""
    page = (Path(__file__).parents[2] / "docs" / "own-task.md").read_text(encoding="utf-8")
    found = dict(re.findall(r"[Ss]aved? (?:this )?as `(\S+)`.*?```\w+\n(.*?)```", page, re.DOTALL))
    for name, text in found.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return found
