"""Memory for coding agents that can be checked."""
