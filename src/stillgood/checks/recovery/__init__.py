"""Testing a handoff, claim by claim."""
