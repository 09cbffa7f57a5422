"""Accepted records as walls: what an edit or a command would break, and what the tree breaks now."""
