"""The use cases that only the viewer needs."""
