"""Source files as symbols and as tokens that formatting does not alter."""
