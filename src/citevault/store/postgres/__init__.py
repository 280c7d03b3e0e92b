"""PostgreSQL with pgvector, for nodes that share no disk."""
