"""The files that clients give their agents to read: CLAUDE.md, AGENTS.md, rules, skills and auto memory."""
