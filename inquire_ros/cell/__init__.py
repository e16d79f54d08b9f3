"""Arm motion and limits, the sorter, and the simulated cell."""
