"""Changes to other programs' settings, and their undoing."""
