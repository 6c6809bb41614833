"""Flags TODO comments that a change adds."""
