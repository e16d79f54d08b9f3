"""Learn what a person wants by watching and asking, then act on it with an arm."""
