"""Reads a shell script without running it.

Hand-written, because every tool call starts a fresh process and pays for each import. Any text parses, in
linear time; what is not valid shell still yields the commands that can be made out.
"""

from stillgood.repo.shell.heredocs import without_heredocs
from stillgood.repo.shell.parser import commands
from stillgood.repo.shell.syntax import Command, Group, Redirection, Step, Word

__all__ = ["Command", "Group", "Redirection", "Step", "Word", "commands", "without_heredocs"]
