# Trajectories that can be compared with each other, because they start in one state.

# A name for that state. May be empty when only one is offered.
string context
uint32 n_features
# One row of n_features numbers for each candidate, row after row.
float64[] features
# What to show a person for each candidate. Optional.
string[] labels
