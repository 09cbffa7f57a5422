"""Checks: running them, and whether their results still count."""
