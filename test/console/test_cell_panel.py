"""The camera, watching, the stop button and calibration, against the real nodes."""

import cv2
import numpy as np
import pytest

from inquire_ros.vision.calibration import load_calibration, parse_calibration
from inquire_ros.vision.detector import Detector

OLD = "# Measured on Monday\nsmallest_area: 120\n"
BOXES = {
    "conveyor": (0.05, 0.5, 0.4, 0.95),
    "inspection": (0.4, 0.05, 0.6, 0.5),
    "bin": (0.7, 0.5, 0.95, 0.95),
}
MARKS = {"gripper": (320, 100), "good": (120, 350), "blemished": (320, 185)}
STILL = "#still svg"


def cell_frame():
    """A green gripper and a brown blemish, neither of which the default calibration sees."""
    rgb = np.full((480, 640, 3), 120, np.uint8)
    cv2.rectangle(rgb, (285, 70), (355, 130), (20, 170, 60), -1)
    for centre in ((120, 350), (320, 165)):
        cv2.circle(rgb, centre, 34, (230, 150, 40), -1)
    cv2.circle(rgb, (320, 160), 17, (80, 50, 20), -1)
    return rgb


def test_a_person_watches_stops_and_calibrates(graph, address, open_tab, tmp_path):
    from sensor_msgs.msg import Image
    from std_msgs.msg import String
    from std_srvs.srv import SetBool

    from inquire_ros import msg
    from inquire_ros.nodes.camera import image_to_message
    from inquire_ros.nodes.runtime import LATCHED
    from inquire_ros.vision.encodings import RawImage

    file = tmp_path / "cell.yaml"
    file.write_text(OLD)
    camera = graph.node.create_publisher(Image, "camera/image_raw", 1)
    frame = image_to_message(RawImage.from_array(cell_frame(), "rgb8"))
    graph.node.every(0.2, lambda: camera.publish(frame))
    calibrations = graph.listen(String, "calibration", LATCHED)
    graph.start("perception", calibration=str(file))
    graph.start("belief_update", watching=False)
    graph.start("query_generator")
    tab = open_tab(address(graph.start("console", task="onion", calibration=str(file))))
    page = tab.page
    page.wait_for_selector("#camera")
    page.wait_for_function("() => document.getElementById('camera').naturalWidth === 640")

    tab.question()
    page.click("#watch")
    tab.reads("#prompt", "The robot is watching")
    page.click("#watch")
    tab.question()

    page.click("#stop")
    tab.reads("#problem", "NOT confirmed")
    status = msg.SorterStatus(enabled=True, step="inspect", onions=7)

    def enable(request, response):
        status.enabled, response.success = request.data, True
        return response

    graph.node.create_service(SetBool, "sorter/enable", enable)
    sorter = graph.node.create_publisher(msg.SorterStatus, "sorter/status", 1)
    graph.node.every(0.2, lambda: sorter.publish(status))
    tab.reads("#sorter", "The arm is on: inspect. Onions handled: 7.")

    page.click("text=Set up the camera")
    page.wait_for_selector(STILL)
    assert page.is_disabled("#save")
    for left, top, right, bottom in BOXES.values():
        tab.drag(STILL, (1000 * right, 750 * top), (1000 * left, 750 * bottom))
        page.click("#next-step")
    for step, (x, y) in enumerate(MARKS.values(), 3):
        page.click(f"#steps button >> nth={step}")
        page.mouse.click(*tab.pixel(STILL, x / 0.64, y / 0.64))
    page.reload()
    page.click("text=Set up the camera")
    page.click("#save")
    tab.reads("#saved", "Stop the arm first")
    assert file.read_text() == OLD

    page.click("#stop")
    page.wait_for_function(
        "() => document.getElementById('sorter').textContent.includes('stopped')"
    )
    page.click("#save")
    tab.reads("#saved", "in use now")
    saved = load_calibration(file)
    assert [backup.read_text() for backup in tmp_path.glob("cell.yaml.*.bak")] == [OLD]
    assert saved.smallest_area == 120
    for name, box in BOXES.items():
        assert saved.regions[name] == pytest.approx(box, abs=0.005)
    graph.until(lambda: parse_calibration(calibrations[-1].data) == saved)

    def symbols(detector):
        return {seen.symbol for seen in detector.observe(cell_frame(), 0.0).observations}

    assert symbols(Detector()) == {20}
    assert symbols(Detector(saved)) == {2, 20, 21}
    graph.until(lambda: graph.node.count_subscribers("perception/annotated") == 0)
