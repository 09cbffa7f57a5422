"""Turning events into episodes, and what recurs into proposals."""
