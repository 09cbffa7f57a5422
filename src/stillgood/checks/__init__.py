"""Memory tested against the working tree."""
