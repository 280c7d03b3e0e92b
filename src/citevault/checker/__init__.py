"""Decide whether evidence supports a claim.

Start in `judge`, which gives the verdict on one claim. `verify` runs it on a user's text, and
`check_generated` on what a model wrote. `conflicts` compares two claims with each other.
"""
