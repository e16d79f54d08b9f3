import numpy as np
import pytest

from inquire_ros.cell.mock_cell import mock_waypoints
from inquire_ros.cell.motion import between
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.questions import Guiding, options_to_show
from inquire_ros.learning import Query

WAYPOINTS = mock_waypoints(load_profile("ur5e"))
BLEMISHED = np.array([[0, 0, 1, 0], [0, 0, 0, 1]], dtype=float)


def query(kind, *options, context="blemished", features=BLEMISHED):
    return Query("id", kind, np.array(options, dtype=int), 0.1, context, features, 0)


def guided(question, *stops):
    guiding = Guiding(question, WAYPOINTS, WAYPOINTS[stops[0]])
    for stop in stops:
        guiding.follow(WAYPOINTS[stop] if isinstance(stop, str) else stop)
    return guiding.answer()


@pytest.mark.parametrize(
    ("features", "places"),
    [(BLEMISHED, ["bin", "conveyor"]), (BLEMISHED[::-1], ["conveyor", "bin"])],
)
def test_options_are_shown_in_the_order_asked(features, places):
    shown = options_to_show(query("preference", 1, 0, features=features))
    assert [place for _, place in shown] == places
    assert all("blemished" in caption and place in caption for caption, place in shown)


def test_a_demonstration_is_where_the_arm_ends_and_not_where_it_passes():
    place, answer = guided(query("demonstration"), "home", "conveyor", "inspection", "bin")
    assert (place, list(answer)) == ("bin", [0, 0, 0, 1])


def test_a_correction_to_the_other_place_is_an_answer_and_to_the_same_place_a_pass():
    assert list(guided(query("correction", 1), "bin", "conveyor_approach")[1]) == [0, 0, 1, 0]
    assert guided(query("correction", 1), "bin_approach", "bin") == ("bin", None)


@pytest.mark.parametrize(
    ("stops", "message"),
    [
        (["bin"], "has not moved"),
        (["home", "inspection"], "neither"),
        (["home", "safe"], "neither"),
        (["home", between(WAYPOINTS["conveyor_approach"], WAYPOINTS["conveyor"], 5)], "neither"),
    ],
)
def test_an_unclear_path_is_no_answer(stops, message):
    with pytest.raises(ValueError, match=message):
        guided(query("demonstration"), *stops)


def test_questions_that_the_arm_cannot_take_part_in_are_refused():
    with pytest.raises(ValueError, match="not a binary question"):
        guided(query("binary", 0), "home", "bin")
    with pytest.raises(ValueError, match="no options"):
        options_to_show(query("demonstration"))
    for other in (query("binary", 0, context="pizza"), query("binary", 0, context="good")):
        with pytest.raises(ValueError, match="not about where an onion goes"):
            options_to_show(other)
