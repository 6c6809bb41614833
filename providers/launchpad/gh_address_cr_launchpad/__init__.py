"""Launchpad's git merge proposals."""
