"""The REST routes, a module for each part of the product."""
