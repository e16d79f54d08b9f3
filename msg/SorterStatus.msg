# What the sorter is doing. Sent after every frame of observations, with that frame's stamp.
std_msgs/Header header

# The arm may move. No frame is evidence while it does.
bool enabled
# The present step, and why the arm waits or has stopped, in plain words.
string step
string reason
# Onions that the sorter believes it has handled. It cannot know how many were right.
uint32 onions
