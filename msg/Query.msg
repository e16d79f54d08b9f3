# One question for the teacher.
string DEMONSTRATION=demonstration
string PREFERENCE=preference
string CORRECTION=correction
string BINARY=binary

std_msgs/Header header
string id
string kind
Candidates candidates
# The rows of candidates to show: none, two, one and one for the four kinds above.
uint32[] options
# Expected information, in nats.
float64 gain
# The revision of the belief that it was chosen from.
uint64 revision
# Text from whoever made the candidates. It is kept in the journal.
string origin
