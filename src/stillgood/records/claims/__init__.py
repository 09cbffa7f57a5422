"""What a handoff asserts, whether we wrote it or someone else did."""
