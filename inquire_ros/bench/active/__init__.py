"""The experiments of INQUIRE (Fitzgerald et al., CoRL 2022), with its agents as baselines."""
