# The teacher's answer to one query. Fill in the field for the query's kind, or set passed.
std_msgs/Header header
string query_id

# The teacher passed, or found nothing better.
bool passed
# Preference: the position, 0 or 1, in the query's options.
int8 choice -1
# Binary: one of these three.
int8 UNSET=-1
int8 BAD=0
int8 GOOD=1
int8 verdict -1
# Demonstration or correction: the features of the teacher's trajectory.
float64[] features
