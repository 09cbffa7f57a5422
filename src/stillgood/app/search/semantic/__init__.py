"""Switching search by meaning on, and keeping its vectors. The extra's libraries are imported only on use."""
