"""Writes random numerical C programs, for `tests/fuzz`."""
