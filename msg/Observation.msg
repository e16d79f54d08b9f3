# One symbol that a detector reports.

# Onions: 0-19 are gripper positions, row by row over 5 columns and 4 rows; 20 is bright; 21 is dark.
uint16 symbol
# Who caused it: the subject first, then each confounder. Sums to 1.
float64[] eta
# The blob's centre and area in pixels. NaN when the detector gives none.
float32 x
float32 y
float32 area
