import pytest
import yaml

from inquire_ros.cell.mock_cell import mock_waypoints
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.waypoints import load_waypoints, save_waypoint

FR3 = load_profile("fr3")
POSES = mock_waypoints(FR3)


@pytest.fixture
def taught(tmp_path):
    path = tmp_path / "waypoints.yaml"
    for name, pose in POSES.items():
        missing = save_waypoint(path, FR3, name, pose)
    assert missing == []
    return path


def test_saved_poses_come_back_exactly_in_any_order_of_joints(taught):
    listed = yaml.safe_load(taught.read_text())["waypoints"]
    turned = {name.title(): dict(reversed(joints.items())) for name, joints in listed.items()}
    taught.write_text(yaml.safe_dump({"waypoints": turned}, sort_keys=False), "utf-8-sig")
    assert load_waypoints(taught, FR3) == POSES


def test_no_pose_is_guessed(tmp_path):
    path = tmp_path / "waypoints.yaml"
    with pytest.raises(ValueError, match="No waypoints file"):
        load_waypoints(path, FR3)
    assert "bin_approach" in save_waypoint(path, FR3, "bin", POSES["bin"])
    with pytest.raises(ValueError, match="lacks home, conveyor_approach"):
        load_waypoints(path, FR3)


def test_a_refused_pose_or_another_arm_leaves_the_file_as_it_was(taught):
    before = taught.read_bytes()
    with pytest.raises(ValueError, match="fr3_joint4"):
        save_waypoint(taught, FR3, "bin", [0, 0, 0, 0, 0, 1, 0])
    with pytest.raises(ValueError, match="unknown entry 'fr3_joint1'"):
        save_waypoint(taught, load_profile("ur5e"), "bin", [0] * 6)
    assert taught.read_bytes() == before
    assert list(taught.parent.iterdir()) == [taught]


def test_poses_in_degrees_are_refused(taught):
    taught.write_text(taught.read_text().replace("fr3_joint3: 0.0", "fr3_joint3: 90"))
    with pytest.raises(ValueError, match=r"home has fr3_joint3 at 90\.0000"):
        load_waypoints(taught, FR3)
