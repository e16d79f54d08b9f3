"""ROS 1 and ROS 2 recordings, read as a stream."""
