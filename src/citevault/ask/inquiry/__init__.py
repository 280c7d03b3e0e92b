"""Deep inquiries: questions that take several rounds of reading. Start in run.py."""
