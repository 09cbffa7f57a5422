"""Use cases. They return data; only the front ends print."""
