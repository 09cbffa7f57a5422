"""Twelve ways in which a coding agent loses the thread, played against any memory tool's hooks."""
