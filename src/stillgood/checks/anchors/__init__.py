"""Whether the code that a record points at is still there, and where."""
