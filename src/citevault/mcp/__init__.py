"""The MCP server, through which agents use the vault. Start in `tools.py`."""
