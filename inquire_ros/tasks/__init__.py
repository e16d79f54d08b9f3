"""Tasks to learn, and simulated teachers."""
