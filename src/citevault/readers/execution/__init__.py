"""One read: authorised, bounded, sanitised and retained."""
