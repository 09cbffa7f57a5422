"""What sessions put into the journal, and what they are told from it."""
