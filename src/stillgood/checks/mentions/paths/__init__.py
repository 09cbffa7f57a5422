"""Mentions of files and folders."""
