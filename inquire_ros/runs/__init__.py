"""Which nodes make up each kind of run. The launch files and `inquire run` both start these."""
