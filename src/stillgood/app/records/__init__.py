"""Saving, finding and changing records, and how they stand."""
