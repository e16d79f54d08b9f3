# The simulated cell's own count. The stamp is that of its latest frame.
std_msgs/Header header

# Onions that the expert has finished, and whether the expert is still at work.
uint32 watched
bool expert_working
# Onions that the arm has finished, and how many went where the expert would put them.
uint32 onions
uint32 sorted_correctly
uint32 set_aside
uint32 refused_commands
uint32 limits_exceeded
