"""Sends what was decided, exactly once."""
