"""The steps of `binding.py`: each takes one kind of filter from a question's words."""
