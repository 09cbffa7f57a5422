"""Finds what a note mentions that the repository no longer has. docs/mentions.md has the rules."""
