"""A question that takes several rounds of reading, and the plan that it may end in."""
