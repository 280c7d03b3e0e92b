"""Durable background work. DBOS delivers a job at least once; its row here makes it end once."""
