"""Make reads: authorise each, limit it, redact its result and retain it. Start in run.py."""
