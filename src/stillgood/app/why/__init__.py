"""From a line of code to the reasons for it."""
