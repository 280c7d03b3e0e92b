"""A principal's own turns, kept so that a later question can lean on them."""
