"""Writing a handoff, and testing one."""
