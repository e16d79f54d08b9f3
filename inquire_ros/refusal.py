"""How bad input is worded, for the command line, a node's log and a service's reply alike."""


def describe(error: Exception) -> str:
    """One line that names the cause."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).split())
