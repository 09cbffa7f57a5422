"""Asking a model what is worth remembering, and believing only what the journal confirms."""
