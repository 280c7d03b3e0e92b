"""Investigations: a frozen question, a candidate, an independent verdict, and their record."""
