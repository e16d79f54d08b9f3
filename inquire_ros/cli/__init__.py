"""The `inquire` command."""
