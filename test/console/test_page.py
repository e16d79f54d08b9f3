"""Every kind of answer on every task, in Chromium, checked against what reached the ledger."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inquire_ros.tasks.own import load_own_task

STAGE = "#stage svg"
MARKUP = "<img src=x onerror=document.title='run'><b>Wrap</b>"


def shown(room):
    return room.console.lesson.question


def pick(tab, room):
    question = shown(room)
    row = next(r for r in range(len(question.query.features)) if r not in question.query.options)
    tab.page.keyboard.press(str(row + 1))
    return question.query.features[row]


def drag_to_corner(tab, room):
    row = 2 if list(shown(room).query.options) == [3] else 3
    tab.drag(STAGE, (2.5, 2.5), (0.5 if row == 2 else 4.5, 4.5))
    return np.eye(4)[row]


def place_topping(tab, room):
    tab.drag(STAGE, (0, 0), (-6, -3))
    tab.page.keyboard.press("ArrowRight")
    return finish(tab, room, [-5.5, 3])


def set_bars(tab, room):
    question = shown(room)
    values = question.query.features[question.query.options[0]].copy()
    tab.drag(STAGE, (100, 0), (100, 50))
    tab.page.keyboard.press("ArrowUp")
    values[2] = -0.4
    return finish(tab, room, values)


def draw_paths(tab, room):
    start = room.task.start(shown(room).setting.state)
    for robot, (x, y) in enumerate(start.reshape(2, 2)):
        tab.drag(f"{STAGE} >> nth={robot}", (x, -y), (0, 0))
    controls = tab.page.evaluate("JSON.parse(sessionStorage.draft).trajectory")
    path = room.task.path(shown(room).setting.state, controls)
    assert np.abs(path[30:]).max() < 1e-6, "both robots reach the goal and stay"
    return finish(tab, room, controls)


def fly(tab, room):
    for key in ["ArrowUp", "ArrowRight", "Backspace", "ArrowLeft"] + ["ArrowDown"] * 7:
        tab.page.keyboard.press(key)
    tab.page.click("text=Thrust, lean right")
    tab.page.wait_for_selector(".flight.ahead[points]", state="attached")
    return finish(tab, room, [[0.5, 0], [-1, -0.6]] + [[-1, 0]] * 7 + [[0.5, 0.6]])


def finish(tab, room, trajectory):
    """A reload before Done must not lose the draft."""
    expected = room.task.features(shown(room).setting.state, trajectory)
    tab.page.reload()
    tab.question()
    tab.page.keyboard.press("Enter")
    return expected


def pick_card(tab, room):
    query = shown(room).query
    with tab.page.expect_response(lambda response: "order=-1" in response.url):
        tab.page.select_option("select", "-1")
    rows = query.features
    for shown_row in query.features[query.options]:
        rows = rows[(rows != shown_row).any(axis=1)]
    best = rows[rows[:, 1].argmax()]
    value = f"{float(f'{best[1]:.4g}'):g}"
    tab.reads(".gallery .option:first-child .row:nth-child(2)", value)
    tab.page.click(".gallery .option")
    return best


MAKERS = {
    "onion": pick,
    "gridworld": drag_to_corner,
    "parameters": set_bars,
    "linear_system": draw_paths,
    "lander": fly,
    "pizza": place_topping,
    "grasps.csv": pick_card,
    "reach:Reach": pick_card,
    "balance:task": pick_card,
}


@pytest.mark.parametrize("name", MAKERS)
def test_every_kind_with_pass_undo_and_reload(name, classroom, open_tab, examples):
    room = classroom(name)
    room.task.pool_size = min(room.task.pool_size, 20)
    tab = open_tab(room.url)
    first = asked = tab.question()

    tab.page.keyboard.press("p")
    asked = tab.question(asked)
    assert [told.answer for told in room.ledger.answers] == [None]
    passed = room.ledger.answers[0].query
    tab.page.click("#undo")
    asked = tab.question(asked)
    assert not room.ledger.answers
    assert asked != first and list(shown(room).query.options) == list(passed.options)
    tab.page.reload()
    assert tab.question() == asked

    kinds = [k for k in ("binary", "correction", "demonstration") if k in room.task.kinds]
    for kind, room.kind in zip(["preference", *kinds], [*kinds, "binary"], strict=True):
        assert tab.kind == kind
        tab.page.wait_for_selector(STAGE)
        if kind == "preference":
            tab.page.click(".option >> nth=1")
            expected = 1
        elif kind == "binary":
            tab.page.keyboard.press("b")
            expected = False
        else:
            expected = MAKERS[name](tab, room)
        asked = tab.question(asked)
        told = room.ledger.answers[-1]
        assert told.query.kind == kind
        np.testing.assert_allclose(told.answer, expected, atol=0.01)
    tab.reads("#tally", f"{len(kinds) + 1} answers")


def test_touch_on_a_tablet(classroom, open_tab):
    room = classroom("pizza", "demonstration")
    tab = open_tab(room.url, tablet=True, motion="no-preference")
    asked = tab.question()
    tab.page.touchscreen.tap(*tab.pixel(STAGE, -15, 0))
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tab.page.tap("#send")
    tab.question(asked)
    assert room.ledger.answers[0].answer[:2] == pytest.approx([-1, 0], abs=0.01)


def test_two_tabs_share_one_question_and_a_double_click_answers_once(classroom, open_tab):
    room = classroom("onion")
    one, two = open_tab(room.url), open_tab(room.url)
    asked = one.question()
    assert two.question() == asked
    one.page.click(".option")
    following = two.question(asked)
    assert one.question(asked) == following
    one.page.locator(".option").first.dispatch_event("click", {"detail": 2})

    # The second tab had not heard in time, and sends its own answer to the old question.
    late = {"query_id": asked, "reply": {"choice": 1}}
    two.page.evaluate("(late) => sessionStorage.unsent = JSON.stringify(late)", late)
    two.page.reload()
    two.reads("#problem", "already answered")
    assert [told.answer for told in room.ledger.answers] == [0]


def test_labels_stay_text_and_pictures_show(classroom, open_tab, tmp_path):
    Image.new("RGB", (30, 20), "red").save(tmp_path / "a.png")
    table = tmp_path / "<i>t.csv"
    table.write_text(f"label,image,<u>mm</u>\n{MARKUP},a.png,1\nPinch,,2\nScoop,,3\n")
    room = classroom(load_own_task(str(table)), "demonstration")
    tab = open_tab(room.url)
    asked = tab.question()
    tab.page.fill("input[type=search]", "wrap")
    tab.page.wait_for_selector(".gallery .option:only-child img")
    assert tab.page.inner_text(".gallery .caption") == MARKUP
    assert tab.page.locator(".gallery img").evaluate("(image) => image.naturalWidth") == 30
    tab.page.click(".gallery .option")
    tab.question(asked)
    tab.reads("#likes", "Lower <u>mm</u>")
    tab.reads(".guess", MARKUP)
    assert tab.page.locator("b, i, u, img[src=x]").count() == 0
    assert tab.page.title() == "Teach the robot"


def test_news_that_comes_while_the_last_question_lingers_is_not_lost(classroom, open_tab):
    room = classroom("onion")
    tab, lesson = open_tab(room.url), room.console.lesson
    asked, known = tab.question(), lesson.knowledge
    # Someone else answers, and watching starts before the belief that follows from it arrives.
    room.console.post(lesson.heard_feedback, asked)
    tab.page.wait_for_selector('#question[data-id=""]')
    room.console.post(lesson.heard_belief, replace(known, watching=True))
    tab.reads("#prompt", "The robot is watching")


def test_the_bare_page_says_that_it_needs_the_token(classroom, open_tab):
    tab = open_tab(classroom("onion").url.partition("?")[0])
    tab.reads("#problem", "full address")
    assert not tab.page.is_visible("#question")
