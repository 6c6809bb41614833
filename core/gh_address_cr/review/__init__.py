"""Findings in, reviews out."""
