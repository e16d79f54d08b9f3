from inquire_ros.vision.camera_health import CameraHealth
from inquire_ros.watching.observations import Observation, ObservedFrame

GRIPPER = (Observation(7, (0.8, 0.2, 0, 0)),)


def feed(health, now, sequence, observations=GRIPPER, stamp=None):
    health.arrived(now, sequence)
    health.observed(now, ObservedFrame(now if stamp is None else stamp, observations), 0.004)


def test_rate_drops_and_jumps_are_counted():
    health = CameraHealth()
    for index, sequence in enumerate([5, 6, 9, 10, 1, 2]):
        feed(health, index / 20, sequence, stamp=sequence)
    assert health.values(0.3) == {
        "frame_rate_hz": 20,
        "latency_s": 0.004,
        "frames": 6,
        "dropped_frames": 2,
        "corrupt_frames": 0,
        "time_jumps_back": 1,
    }
    assert health.values(10)["frame_rate_hz"] == 0


def test_warnings_come_and_go():
    health = CameraHealth()
    assert health.warning(0, "/eye") == "No frame has arrived on /eye"
    feed(health, 1, 1, observations=())
    assert health.warning(1, "/eye") == "No gripper has been seen"
    feed(health, 2, 2)
    assert not health.warning(2, "/eye")
    assert health.warning(7, "/eye") == "No frame has arrived on /eye for 5 s"
    feed(health, 22, 3, observations=())
    assert health.warning(22, "/eye") == "No gripper has been seen for 20 s"


def test_each_kind_of_fault_is_reported_once():
    health = CameraHealth()
    reasons = ["it holds 30", "it holds 1,200", "the JPEG is cut off", "it holds 5"]
    assert [health.skipped(reason) for reason in reasons] == [True, False, True, False]
    assert health.corrupt == 4
