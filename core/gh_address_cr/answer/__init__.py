"""Decisions on feedback, and their evidence."""
