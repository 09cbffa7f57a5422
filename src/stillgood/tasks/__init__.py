"""Tasks that last weeks: what is ready, what is proven, and what waits for a person."""
