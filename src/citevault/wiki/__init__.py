"""Sources into concepts, drafts, audits and published pages, which notice when they are stale."""
