"""Plumbing with no knowledge of the loop: errors, text, inputs, git and child processes."""
