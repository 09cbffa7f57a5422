"""Architecture decision records, read and written in the style of the folder they live in."""
