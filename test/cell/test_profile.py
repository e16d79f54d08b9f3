import math

import pytest

from inquire_ros.cell.profile import load_profile
from inquire_ros.paths import config_path

UR5E = config_path("arms", "ur5e.yaml").read_text()


def test_real_arms_default_to_the_action_and_a_slow_speed():
    ur5e, fr3 = load_profile("UR5e"), load_profile("fr3")
    assert fr3.joint_names == tuple(f"fr3_joint{number}" for number in range(1, 8))
    assert [round(math.degrees(j.upper)) for j in ur5e.joints] == [360, 360, 180, 360, 360, 360]
    for profile in (ur5e, fr3):
        assert (profile.controller.interface, profile.speed) == ("action", 0.1)
        assert not profile.simulated


def test_a_profile_saved_on_windows_with_the_defaults_left_out_is_the_same(tmp_path):
    text = UR5E.replace("speed: 0.1", "").replace(", interface: action", "")
    text = text.replace("velocity:", "Velocity:").replace("5.0}", "5e0}")
    path = tmp_path / "ur5e.yaml"
    path.write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert load_profile(path) == load_profile("ur5e")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed: 0.1", "speed: 10", "at most 1"),
        ("speed: 0.1", "sped: 0.1", "unknown entry 'sped'"),
        ("speed: 0.1", "speed: 0.1\nspeed: 1", "speed is given a second time"),
        ("velocity: 3.1415", "velocity: .nan", "finite number"),
        ("acceleration: 5.0", "acceleration: 0", "above zero"),
        (", acceleration: 5.0", "", "lacks acceleration"),
        ("lower: -3.1415", "lower: 4", "elbow_joint has a lower limit"),
        ("interface: action", "interface: service", "action, topic"),
        ("name: scaled_", "name: my scaled_", "ROS name"),
        ("closed: 0.7929", "closed: 0", "same position"),
        ("joints:", "joints: [", "not valid YAML"),
    ],
)
def test_a_wrong_profile_is_refused_with_the_cause(tmp_path, old, new, message):
    path = tmp_path / "arm.yaml"
    path.write_text(UR5E.replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_profile(path)


def test_an_unknown_name_lists_the_profiles():
    with pytest.raises(ValueError, match="fr3, sim, ur5e"):
        load_profile("ur10")
