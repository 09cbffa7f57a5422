"""The `stillgood-hook` command."""
