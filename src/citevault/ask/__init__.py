"""A question into a bounded, cited answer: plan, read, compose, check, report."""
