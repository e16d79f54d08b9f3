"""perception, belief_update and query_generator as three processes, fed by a camera."""

import array

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from sensor_msgs.msg import Image

from inquire_ros import msg
from inquire_ros.cell.simulation.video import expert_frames
from inquire_ros.nodes.client import LearnerClient, Refused
from inquire_ros.nodes.messages import seconds, stamp_of
from inquire_ros.paths import config_path
from inquire_ros.tasks.onion import Onion, destinations, expert_weights
from inquire_ros.tasks.teachers import Oracle


def test_the_robot_asks_about_what_it_has_not_seen(graph):
    graph.start("perception", calibration=str(config_path("sim", "calibration.yaml")))
    graph.start("belief_update")
    graph.start("query_generator")
    learner = LearnerClient(graph.node)
    camera = graph.node.create_publisher(Image, "camera/image_raw", 10)
    sorter = graph.node.create_publisher(msg.SorterStatus, "sorter/status", 10)
    seen = graph.listen(msg.Observations, "observations")
    assert learner.wait_for_belief().unknown == ["good", "blemished"]
    graph.until(
        lambda: camera.get_subscription_count() and graph.node.count_publishers("observations")
    )

    for stamp, rgb in expert_frames(0, 6, "reversed", qualities=["good"] * 6, fps=6):
        image = Image(height=rgb.shape[0], width=rgb.shape[1], encoding="rgb8")
        image.header.stamp = stamp_of(stamp)
        image.step = 3 * image.width
        image.data = array.array("B", rgb.tobytes())

        def answered(image=image):
            return seen and seen[-1].header.stamp == image.header.stamp

        # Until discovery has finished at both ends, a frame can go unheard.
        while not seen:
            camera.publish(image)
            graph.node.finished.wait(0.2)
        if not answered():
            camera.publish(image)
        graph.until(answered)
    watched = learner.wait_for_belief(lambda b: seconds(b.watched_until) > stamp - 1e-3)
    assert watched.unknown == ["blemished"]

    task = Onion()
    teacher = Oracle(task, expert_weights("reversed"), 0)
    contexts = task.fixed_contexts()
    for _ in range(2):
        query = learner.ask(contexts, task.kinds)
        assert query.context == "blemished"
        learner.tell(query, teacher.answer(query, contexts[query.context], 0))
        if (belief := learner.wait_for_belief()).settled:
            break
    assert belief.settled
    assert destinations(belief.weights) == {"good": "bin", "blemished": "conveyor"}

    # Once the robot works, what the camera sees is no evidence.
    assert belief.watching
    sorter.publish(msg.SorterStatus(enabled=True))
    learner.wait_for_belief(lambda b: not b.watching)
    with pytest.raises(Refused, match="sorter is enabled"):
        learner.set_watching(True)
