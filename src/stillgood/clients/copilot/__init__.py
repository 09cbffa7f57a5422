"""GitHub Copilot, in the terminal and in VS Code. Both read the same hook files."""
