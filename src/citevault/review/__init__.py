"""The one gate: what models and agents propose waits here until a person or a policy admits it."""
