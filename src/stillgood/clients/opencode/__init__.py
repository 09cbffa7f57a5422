"""OpenCode, which has no command hooks. It gets the MCP server and the block in AGENTS.md."""
