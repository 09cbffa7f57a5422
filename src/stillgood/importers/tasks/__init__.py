"""Other tools' tasks, in the terms of ours."""
