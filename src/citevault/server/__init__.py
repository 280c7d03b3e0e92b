"""The HTTP door: REST, MCP and the model proxy. Each route parses, calls the vault and renders."""
