# Frames stamped from header.stamp on are evidence (active), or are not.
std_msgs/Header header
bool active
