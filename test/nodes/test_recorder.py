import signal

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import Image
from std_msgs.msg import String

from inquire_ros import msg
from inquire_ros.nodes.camera import image_to_message
from inquire_ros.nodes.runtime import LATCHED
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.vision.sources import open_source

WATCHING = msg.Watching(active=True)
WATCHING.header.stamp.sec = 3
SENT = {
    "observations": msg.Observations(observations=[msg.Observation(symbol=7, eta=[0.8, 0.2])]),
    "feedback": msg.Feedback(query_id="é", choice=1),
    "sorter/status": msg.SorterStatus(step="waiting"),
    "calibration": String(data="dark_luma: 41"),
    "watching": WATCHING,
    "query": msg.Query(kind="binary", candidates=msg.Candidates(labels=["bin"]), options=[3]),
    "belief": msg.Belief(weights=[0.6, 0.8], settled=True),
}


@pytest.mark.parametrize("name", ["run.mcap", "folder"])
def test_ctrl_c_leaves_a_complete_bag_that_other_tools_read(graph, tmp_path, name):
    path, health = tmp_path / name, graph.health("recorder")
    camera = graph.node.create_publisher(Image, "camera/image_raw", 10)
    recorder = graph.start("recorder", path=str(path))
    for topic, message in SENT.items():
        qos = LATCHED if topic in ("calibration", "watching", "query", "belief") else 10
        publisher = graph.node.create_publisher(type(message), topic, qos)
        graph.until(publisher.get_subscription_count)
        publisher.publish(message)
    graph.until(lambda: health() and len(health().values) == len(SENT))
    frame = image_to_message(RawImage.from_array(sketch_cell(320, 240), "rgb8"))
    for frame.header.stamp.sec in range(1, 6):
        camera.publish(frame)
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait(30) == 0

    # AnyReader is given no types, so it has only the definitions that the bag carries.
    with AnyReader([path]) as bag:
        read = {
            each.topic.removeprefix(f"{graph.namespace}/"): bag.deserialize(data, each.msgtype)
            for each, _, data in bag.messages()
        }
    assert set(read) == {*SENT, "camera/image_raw"}
    assert list(read["observations"].observations[0].eta) == [0.8, 0.2]
    assert (read["feedback"].query_id, read["query"].candidates.labels) == ("é", ["bin"])
    assert (list(read["belief"].weights), read["belief"].settled) == ([0.6, 0.8], True)
    with next(tmp_path.rglob("*.mcap")).open("rb") as file:
        assert len(list(make_reader(file, validate_crcs=True).iter_messages())) == len(SENT) + 5
    source = open_source(path)
    assert source.calibration.dark_luma == 41
    assert [frame.stamp for frame in source if frame.is_evidence] == [3, 4, 5]


def test_it_never_overwrites(graph, tmp_path):
    (tmp_path / "run.mcap").write_text("yesterday")
    recorder = graph.start("recorder", path=str(tmp_path / "run.mcap"))
    assert recorder.wait(60) == 2
    assert "already exists" in recorder.log.read_text()
    assert (tmp_path / "run.mcap").read_text() == "yesterday"
