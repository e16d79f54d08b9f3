"""One file per ROS 2 node, and message conversion. Only this package imports rclpy."""
