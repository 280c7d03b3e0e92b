"""Each caller's earlier questions and answers, kept for follow-ups. Start in api.py."""
