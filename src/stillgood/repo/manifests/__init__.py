"""What a repository declares: dependencies, tool versions and scripts. Nothing is ever run."""
