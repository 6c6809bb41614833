"""Reads git merge proposals on Launchpad."""
