"""Sharing episodes, evidence, claims and messages through PostgreSQL."""
