"""The papers' own methods, baselines and experiments."""
