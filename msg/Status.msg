# How a service call ended.
uint8 OK=0
# The request is malformed. The message names the cause.
uint8 BAD_INPUT=1
# No query with this id is pending.
uint8 UNKNOWN_QUERY=2
# The query already has a different answer. The same answer sent twice is OK, and counts once.
uint8 ALREADY_ANSWERED=3
uint8 NOTHING_TO_UNDO=4
# A node or a belief revision that the call needs has not arrived. Try again.
uint8 NOT_READY=5
# The journal could not be written, so nothing changed.
uint8 STORAGE_FAILED=6
# The present state forbids it: learning is off, or the robot is working.
uint8 REFUSED=7

uint8 code
string message
