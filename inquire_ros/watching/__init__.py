"""HB-IRL: learning from a cluttered view of someone at work."""
