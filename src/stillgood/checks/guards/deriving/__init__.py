"""The guard that a sentence asks for. A vague one gets none, since a wrong guess blocks work."""
