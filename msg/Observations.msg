# Everything seen in one camera frame or gridworld step. The stamp is the frame's.
std_msgs/Header header

# Which trajectory this belongs to, or -1 in a stream with no marks.
int64 episode -1
# The frame's size in pixels, or 0 without a camera.
uint32 width
uint32 height
Observation[] observations
