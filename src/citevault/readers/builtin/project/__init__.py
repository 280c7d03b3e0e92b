"""The files below one folder."""
