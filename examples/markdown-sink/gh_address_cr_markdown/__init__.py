"""Prints a review as a Markdown checklist."""
