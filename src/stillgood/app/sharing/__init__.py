"""Sharing episodes, evidence, messages and claims through a hub."""
