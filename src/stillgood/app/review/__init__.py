"""The inbox, and each kind of item in it."""
