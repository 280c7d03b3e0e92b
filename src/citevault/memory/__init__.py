"""What people and agents ask to have remembered. It passes the gate, and has a history."""
