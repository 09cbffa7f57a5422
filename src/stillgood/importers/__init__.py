"""History from before stillgood was listening."""
