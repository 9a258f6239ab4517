"""The MCP server for coding agents. Like the other front ends, it holds no rules."""
