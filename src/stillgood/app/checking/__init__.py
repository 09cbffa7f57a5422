"""`stillgood check`: everything that is remembered, against the repository."""
