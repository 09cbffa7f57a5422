"""One module per coding agent: its payloads, answers and transcripts."""
