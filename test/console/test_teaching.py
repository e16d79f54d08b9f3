"""Teaching through the page alone, with the real nodes as separate processes."""

import re
import subprocess
import sys

import numpy as np
import pytest

from inquire_ros.learning import read_journal
from inquire_ros.tasks.pizza import RADIUS

CENTRES = "(all) => all.map((c) => [c.cx.baseVal.value, -c.cy.baseVal.value])"


@pytest.fixture
def teach(graph, address, tmp_path):
    """Starts the three nodes. Calling one of `.start` again restarts that node."""
    from inquire_ros import msg
    from inquire_ros.nodes.runtime import LATCHED

    class Teaching:
        journal = tmp_path / "journal.jsonl"
        beliefs = graph.listen(msg.Belief, "belief", LATCHED)

        def __init__(self, task, features=""):
            self.parameters = {
                "belief_update": {"task": task, "journal": str(self.journal), "watching": False}
                | ({"features": features} if features else {}),
                "query_generator": {},
                "console": {"task": task, "address_file": str(tmp_path / "address")},
            }
            self.processes = {}
            for name in self.parameters:
                self.start(name)
            self.url = address(self.processes["console"])

        def start(self, name):
            self.processes[name] = graph.start(name, **self.parameters[name])

        def kill(self, name):
            self.processes[name].kill()
            self.processes[name].wait()

        def belief(self, answers):
            graph.until(lambda: self.beliefs and self.beliefs[-1].answers == answers)
            return self.beliefs[-1]

    return Teaching


def taste(spots, toppings):
    """The paper's pizza: 4 cm from the nearest topping, and to the left."""
    gaps = np.linalg.norm(np.array(spots)[:, None] - toppings, axis=2).min(axis=1)
    return -5 * np.array(spots)[:, 0] / RADIUS - 80 * np.abs(gaps - 4) / (2 * RADIUS - 4)


def answer_about_pizza(tab, anywhere):
    page = tab.page
    toppings = page.locator("#stage svg").first.locator(".topping:not(.new)").evaluate_all(CENTRES)
    offered = page.locator("#stage .topping.new").evaluate_all(CENTRES)
    rewards = taste(anywhere, toppings)
    if tab.kind == "preference":
        page.click(f".option >> nth={taste(offered, toppings).argmax()}")
    elif tab.kind == "binary":
        page.click(".good" if taste(offered, toppings)[0] > np.quantile(rewards, 0.75) else ".bad")
    elif offered and taste(offered, toppings)[0] >= rewards.max():
        page.click("#pass")
    else:
        x, y = anywhere[rewards.argmax()]
        page.mouse.click(*tab.pixel("#stage svg", x, -y))
        page.click("#send")


def test_pizza_is_taught_to_the_right_taste(teach, open_tab):
    run = teach("pizza")
    tab = open_tab(run.url)
    anywhere = np.random.default_rng(0).uniform(-RADIUS, RADIUS, (1300, 2))
    anywhere = anywhere[np.hypot(*anywhere.T) < RADIUS]
    asked = ""
    for _ in range(12):
        asked = tab.question(asked)
        answer_about_pizza(tab, anywhere)
    tab.question(asked)
    given = [e for e in read_journal(run.journal).events if e.answer is not None]
    weights = np.array(run.belief(len(given)).weights)
    assert weights @ [-5, 0, 0, -80] / np.hypot(5, 80) > 0.95
    tab.reads("#likes li", re.compile("^4 cm from the nearest toppingmatters"))
    tab.reads("#likes li", "Further leftmatters")
    tab.page.wait_for_selector("#enough")


def answer_about_onions(tab):
    """Good onions go in the bin here, so that no default could pass for learning."""
    right = "in the bin" if "is good" in tab.page.inner_text("#prompt") else "on the conveyor"
    if tab.kind == "binary":
        tab.page.click(".good" if right in tab.page.inner_text("#stage") else ".bad")
    else:
        tab.page.click(f".option:has-text('Put it {right}')")


def test_onions_are_taught_while_each_node_dies_in_turn(teach, open_tab):
    run = teach("onion")
    tab = open_tab(run.url)
    asked = tab.question()

    run.kill("belief_update")
    answer_about_onions(tab)
    tab.reads("#problem", "Your answer is kept")
    tab.page.reload()
    run.start("belief_update")
    asked = tab.question(asked)
    assert not tab.page.is_visible("#problem")

    run.kill("query_generator")
    answer_about_onions(tab)
    tab.reads("#problem", "not responding")
    run.start("query_generator")
    asked = tab.question(asked)
    told = [e.query.id for e in read_journal(run.journal).events if e.type == "answer"]
    assert len(told) == len(set(told)) == 2

    run.kill("console")
    tab.reads("#problem", "cannot be reached")
    run.start("console")
    tab.page.wait_for_selector("#problem", state="hidden")
    tab.reads("#tally", "2 answers")
    asked = tab.question()
    tab.page.click("#undo")
    tab.reads("#tally", "1 answer")
    for _ in range(3):
        asked = tab.question(asked)
        answer_about_onions(tab)

    tab.reads("#findings", "Good onions go in the bin.")
    tab.reads("#findings", "Blemished onions go on the conveyor.")
    tab.page.wait_for_selector("#enough")
    belief = run.belief(4)
    assert belief.settled
    assert belief.weights[1] > belief.weights[0] and belief.weights[2] > belief.weights[3]


def test_the_docs_own_node_is_answered_here_or_by_someone_else(teach, graph, open_tab, examples):
    from inquire_ros import msg
    from inquire_ros.nodes import messages
    from inquire_ros.nodes.client import LearnerClient

    assert max(text.count("\n") for text in examples.values()) < 30
    queries = graph.listen(msg.Query, "query")
    run = teach("external", "width_mm,seconds")
    tab = open_tab(run.url)
    tab.reads("#prompt", "Waiting for a question")
    planner = subprocess.Popen([sys.executable, "grasp_planner.py", "--ros-args", *graph.arguments])
    try:
        answer = "#stage .option, #actions .good"
        asked = tab.question()
        tab.reads("#stage", "width mm")
        tab.page.click(answer)
        second = tab.question(asked)
        # The planner is waiting on its second question, so that comes back after the undo.
        tab.page.click("#undo")
        again = tab.question(second)
        tab.page.click(answer)
        assert tab.question(again) == second

        elsewhere = graph.until(lambda: next((q for q in queries if q.id == second), None))
        LearnerClient(graph.node).tell(messages.query_from_message(elsewhere), None)
        tab.question(second)
        tab.page.click(answer)
        assert planner.wait(60) == 0
    finally:
        planner.kill()
    assert run.belief(2).passes == 1
    tab.reads("#prompt", "Waiting for a question")


def test_with_learning_off_the_page_shows_the_rule_and_asks_nothing(graph, teach, open_tab):
    teaching = teach("onion")
    tab = open_tab(teaching.url)
    tab.question()
    tab.page.keyboard.press("1")
    teaching.belief(answers=1)
    for name in ("console", "belief_update"):
        teaching.kill(name)
        teaching.parameters[name]["learn"] = False
        teaching.start(name)
    tab.reads("#prompt", "Learning is off")
    tab.reads("#tally", "1 answer")
    assert tab.page.is_disabled("#undo") and tab.page.is_disabled("#pass")
