"""A module for each part of the navigation. Each parses, calls the vault and names a template."""
