"""Choose the reads that a question calls for. Start in plan.py."""
