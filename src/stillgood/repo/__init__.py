"""The user's repository: its layout, git, and shell syntax."""
