"""HB-IRL's experiments: baselines on marked steps, and rendered video of the cell."""
