"""The wiki: cited pages that are drafted, audited, approved, and marked stale as sources change.

Start in `api.py`. A page's life is `compile/` or `proposals`, then `drafts`, `audit/`,
`review_handler` and `publish`. `files` brings in edits made on disk, and `text/` is the format.
"""
