"""Knowing an error, an edit or a question again."""
