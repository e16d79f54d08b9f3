"""The teaching page. It knows nothing of ROS: `link` says what it needs from the nodes."""
