"""The files of a task folder. docs/task-format.md is their specification."""
