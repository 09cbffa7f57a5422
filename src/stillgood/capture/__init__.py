"""From what a client reported to what the journal may keep."""
