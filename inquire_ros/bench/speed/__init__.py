"""How long each feature takes, through each interface that users call."""
