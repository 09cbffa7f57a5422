"""Cline, in the terminal and as an editor extension. Both run the same hook scripts."""
