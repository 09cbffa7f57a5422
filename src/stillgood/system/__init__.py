"""Files and folders, the same way on every platform."""
