"""The HTTP server: REST, MCP, the web pages and the model proxy.

Start in `app.py`, which assembles it. Each request passes `middleware.py`, and then a function in
`routes/` or `web/pages/` that parses it, calls the vault and renders the result.
"""
