"""Mentions of scripts, targets and extras."""
