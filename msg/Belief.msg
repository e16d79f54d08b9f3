# What has been learned so far. Published reliable and transient-local.
std_msgs/Header header
string run_id
# Rises with every answer, pass, undo and refit.
uint64 revision

string task
string[] feature_names
# The estimate: a unit vector in the units of the features.
float64[] weights
# The 90% interval of each weight.
float64[] lower
float64[] upper
# Whether 95% of the samples agree in every context, and the contexts where they do not.
bool settled
string[] unknown

uint32 answers
uint32 passes
# Whether camera frames count as evidence now, and the stamp of the last frame in this belief.
bool watching
builtin_interfaces/Time watched_until

# The belief itself: one particle a row, each particle_size long, and the scale of the features.
uint32 particle_size
float64[] particles
float64[] scale
# Questions that the teacher passed on, so that they are not asked again.
string[] passed
