"""Places that cannot both be right. Both are cited, and neither is preferred."""
